"""Count the exercises, the answer bank and the mutants: python scripts/counts.py"""

from collections import Counter

from course_tools import layout
from course_tools.authoring import hints_file
from tests import harness
from tests.content import bank
from tests.content.mutants import mutants


def counts(chapter: str) -> Counter[str]:
    exercises = harness.exercises(chapter).values()
    from_task = bank.entries(chapter, ["from_task"])
    return Counter(
        {
            "Exercises": len(exercises),
            "Derivations": sum(exercise.is_derivation for exercise in exercises),
            "Right": sum(entry.is_right for entry in from_task),
            "Wrong": sum(not entry.is_right for entry in from_task),
            "Told why": sum(entry.says is not None for entry in from_task),
            "Edges": len(bank.entries(chapter, ["edges"])),
            "Mistakes": sum(map(len, hints_file.read(chapter).mistakes.values())),
            "Mutants": sum(1 for exercise in exercises for _ in mutants(exercise.source)),
            "Equivalent": sum(len(bank.equivalents[exercise.name]) for exercise in exercises),
        }
    )


def main() -> None:
    rows = {chapter: counts(chapter) for chapter in layout.chapters()}
    columns = list(next(iter(rows.values())))
    rows["All"] = sum(rows.values(), Counter())
    print("| Chapter |", " | ".join(columns), "|")
    print("|---" * (len(columns) + 1) + "|")
    for name, row in rows.items():
        print(f"| {name} |", " | ".join(str(row[column]) for column in columns), "|")


if __name__ == "__main__":
    main()
