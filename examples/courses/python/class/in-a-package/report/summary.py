from statistics import mean


def summarise(marks):
    if not marks:
        return "no marks"
    return f"mean {mean(marks.values()):.1f}\nbest {max(marks, key=marks.get)}"
