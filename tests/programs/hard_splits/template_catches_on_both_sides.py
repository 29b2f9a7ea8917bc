# split: --around T
# Its handlers must keep the operands before the break, and the result after it.
def T():
    try: 1 / 0
    except ZeroDivisionError: pass
    BREAK
    try: 1 / 0
    except ZeroDivisionError: pass
def f(x): return [x, graph_break()]
print(f(1))
