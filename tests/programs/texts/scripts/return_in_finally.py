def settle(step, log):
    try:
        try:
            log.append(12 // step)
        except ZeroDivisionError as err:
            return type(err).__name__
    finally:
        log.append("done")
        if step != 3:
            return len(log)
    return "end"
def always(step):
    try:
        try:
            print(6 // step)
        except:
            return str(step)
    finally:
        return repr([step])
def retry(items):
    for item in items:
        try:
            if item == 1:
                continue
            if item == 4:
                break
            print(8 // item)
        except ZeroDivisionError:
            print("zero")
        finally:
            print("after", item)
    else:
        return "all"
    return "cut"
for s in (0, 2, 3):
    print(settle(s, []), always(s))
print(retry([0, 1, 2]), retry([4, 2]))
