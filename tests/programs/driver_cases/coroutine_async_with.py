# async with must await both of its methods, and let the exit swallow an error.
import types


@types.coroutine
def pause(label):
    return (yield label)


class Gate:
    async def __aenter__(self):
        return await pause("enter")

    async def __aexit__(self, kind, error, traceback):
        await pause(("exit", kind))
        return kind is KeyError


async def f():
    async with Gate() as first, Gate():
        graph_break()
        return first, await pause("body")
    return graph_break()


def main():
    for error in None, KeyError(), OSError():
        task = f()
        try:
            label = task.send(None)
            while True:
                print(label)
                label = task.throw(error) if error and label == "body" else task.send(7)
        except Exception as end:
            print(repr(end))
