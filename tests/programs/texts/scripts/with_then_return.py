from contextlib import nullcontext
def f(x):
    y = abs(x)
    with nullcontext():
        z = -y
    return y * z
print(f(3))
