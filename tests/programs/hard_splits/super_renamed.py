# split:
# The other name would look for self in the resume function's first parameter.
from builtins import super as up
class A:
    def m(s): return 1
class B(A):
    def m(s):
        __class__; graph_break()
        return up().m()
print(B().m())
