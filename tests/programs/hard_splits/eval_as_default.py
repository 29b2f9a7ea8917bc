# split:
# A reader of locals that goes by a parameter's name.
def f(a, run=eval):
    graph_break()
    return run('a')
print(f(1))
