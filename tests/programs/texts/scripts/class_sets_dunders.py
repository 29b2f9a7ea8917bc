class A:
    __doc__ = "  x\n    y"
print(repr(A.__doc__))
class B:
    __firstlineno__ = 77
print(getattr(B, "__firstlineno__", "MISSING"))
