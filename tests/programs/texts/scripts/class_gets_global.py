size = 1
class A:
    size = 2
    cells = [size for _ in range(2)]
print(size, getattr(A, "size", "MISSING"), A.cells)
