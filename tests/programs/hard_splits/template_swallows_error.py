# split: --around T
# After the handler there would be no result.
def T():
    try: BREAK
    except KeyError: pass
def f(x): return [x, graph_break()]
print(f(1))
