def f():
    try:
        pass
    except KeyError:
        pass
    finally:
        print("cleanup")
    print("end")
f()
