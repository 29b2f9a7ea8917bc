# Locals and cells die in their old order when the function returns or raises.
class Loud:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print("freed", self.name)


def f(shared, plain, fails):
    late = Loud("late")
    cell = Loud("cell")
    (lambda: (shared, cell))()
    graph_break()
    [Loud("pending"), graph_break(), 1 // (1 - fails)]
    print("end")


def main():
    for fails in 0, 1:
        try:
            f(Loud("shared"), Loud("plain"), fails)
        except ZeroDivisionError:
            print("caught")
        print("after")
