class Base:
    def f(self, x):
        return x


class Child(Base):
    def f(self, x, y):
        a = x + 1
        graph_break()
        return super().f(a) + y


f = Child().f
