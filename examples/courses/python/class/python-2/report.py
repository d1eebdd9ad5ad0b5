marks = {}
for _ in range(int(input())):
    name, mark = input().split()
    marks[name] = int(mark)

if marks:
    print(f"mean {sum(marks.values()) / len(marks):.1f}")
    print("best", max(marks, key=marks.get))
else:
    print "no marks"
