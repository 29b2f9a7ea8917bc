def f():
    try:
        return True
    finally:
        print("cleanup")
print(f())
