# Each function's text compiles back to the same instructions, and needs no name of its own.
def finally_in_endless_loop():
    while True:
        try:
            work()
        finally:
            cleanup()


def finally_with_blocks(lock):
    try:
        work()
    finally:
        with lock:
            try:
                cleanup()
            except OSError as error:
                report(error)
    work()


def finally_after_loop(items):
    try:
        for item in items:
            if item:
                work(item)
    finally:
        cleanup()


def exits_through_blocks(items, lock):
    for item in items:
        try:
            with lock:
                if item == 1:
                    continue
                if item == 2:
                    return work(item)
                work()
        finally:
            cleanup()
    return report(1, 2, 3)


def with_then_return(x):
    y = abs(x)
    with no_grad():
        z = -y
    return y * z


def choice_in_last_raise(message):
    raise ValueError("closed" if message is None else message)


def break_before_last_return(total):
    while True:
        total += work()
        if total > 9:
            break
    return total + 1


def try_fills_loop(queue):
    while True:
        try:
            queue.get()
        except KeyError:
            break
    report(1, 2, 3)


def continue_in_try(terms):
    for term in terms:
        try:
            work(term)
            continue
        except ValueError:
            pass
        report(term)


def else_that_raises(state):
    if state:
        work()
    else:
        raise KeyError
    report(1, 2, 3)


def choice_before_comprehension(a, b):
    w = a[1] if a else 1
    r = sorted({s[0] for s in b})
    report(w, r, 3)


def try_starts_bare_clause():
    try:
        work()
    except KeyError:
        report(1)
    except:
        try:
            report(2)
        except:
            cleanup()
    report(1, 2, 3)


def two_managers_then_return(data):
    with view(data) as one, view(one) as other:
        work(other)
    return len(data)


def returns_from_blocks(lock, items):
    with lock:
        if not items:
            return
        if items[0]:
            return False
        work(items)
    try:
        if items[1]:
            return 3
        work(items)
    finally:
        cleanup()
    work(lock)
    return True


def endless_loops(rows):
    for row in rows:
        while True:
            chunk = work(row)
            if not chunk:
                break
            work(chunk)
        work(row)
    while True:
        while work(rows):
            work(1)
        try:
            work(2)
        except KeyError:
            break
    work(rows)
    work(rows)


def leaves_two_loops(rows):
    while True:
        for row in rows:
            if not row:
                break
        else:
            work(rows)
            continue
        break
    work(rows)
    work(rows)


def first_case_does_nothing(kind):
    if kind == 0:
        pass
    elif kind == 1:
        work(kind)
    work(kind)
    work(kind)


async def awaits_before_finally(file):
    try:
        return await work(file)
    finally:
        if file:
            file.close()


def yields_in_finally(items):
    try:
        yield items
    finally:
        yield None


def filters_on_own_line(items):
    return [
        work(item, "a line that is long enough for a formatter to leave the filter below")
        for item in items
        if item
    ]


def chooses_a_display(first, rest):
    return "_".join([first, *rest] if first else rest)


def formats_late(name):
    return ("%s and " + "%r") % (name, name)
