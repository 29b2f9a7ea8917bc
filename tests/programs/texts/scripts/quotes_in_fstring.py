def show(name, width, value, table):
    a = f"{name}={{self.{name}!r}}"
    b = f"{value:{'>'}{width}.2f}|{name!r:^{width}}|{name=}|{value = :.1f}"
    c = f"""{table["k"]} it's "{name}"\n\\{f'{width:03d}'}"""
    d = f"{ {1: 2}[1] }{(lambda: 3)()}{(y := 4)}{width != 2}{name if width else 'no'}"
    e = "%s and %r and %5s%%" % (name, name, width)
    g = f"{name:\n>6}" f"{'''a'b'''}"
    return a, b, c, d, e, g, y
def quotes(table):
    return f'''{table["it's"]}''', f"{name_of(b'x')}\t"
def name_of(v):
    return v
print(show("né", 8, 2.5, {"k": 1}), quotes({"it's": 2}))
