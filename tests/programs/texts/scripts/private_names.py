import types, sys
sys.modules["holder"] = types.SimpleNamespace(_Box__thing=1)
_Box__total = 0
class Box:
    __size: int = 2
    def __grow(self, __by=1, *, __more=0):
        global __total
        from holder import __thing
        __total += __by + __more + __thing
        def __inner():
            return self.__size
        return __inner.__name__, __inner(), dict(__key=1)
    def _Box__odd(self):
        return self.__grow()
print(Box()._Box__odd(), _Box__total, Box._Box__odd.__name__, Box._Box__grow.__name__)
del sys.modules["holder"]
