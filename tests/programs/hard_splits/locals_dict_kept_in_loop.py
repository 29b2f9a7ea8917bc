# split:
# Up to 3.12 both items are one dict.
def f():
    seen = []
    for n in 1, 2:
        seen.append(locals())
        graph_break()
    return [one['n'] for one in seen]
print(f())
