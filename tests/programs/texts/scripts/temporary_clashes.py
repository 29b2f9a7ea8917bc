def f(a, ___t1=3):
    match a:
        case 1: return ___t1
        case 2 | 3: return 0
print(f(1))
