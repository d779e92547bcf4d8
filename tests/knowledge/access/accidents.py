"""What happens on a shared drive to a folder whose `hr` is closed."""

import shutil

RULE = '[[documents]]\nmatch = "hr/**"\nreaders = ["hr"]\n'
USERS = '[users]\nalice = ["hr"]\n'
QUESTION = "What is the salary band for engineers?"
FIGURE = "98765"
SALARY = f"""# Pay

The salary band for engineers is {FIGURE} dollars.
Directors receive a retention bonus, which the board reviews each spring.
Nobody outside the people team may discuss these amounts with a candidate.
"""
REFUND = "# Refunds\n\nA refund is paid within seven days of the request.\n"


def renamed_folder(docs, config):
    (docs / "hr").rename(docs / "people")
    return "people/salary.md"


def moved_out(docs, config):
    (docs / "hr/salary.md").rename(docs / "pay.md")
    return "pay.md"


def copied_out(docs, config):
    shutil.copy(docs / "hr/salary.md", docs / "pay.md")
    return "pay.md"


def copied_out_and_edited(docs, config):
    edited = SALARY.replace("# Pay", "# Draft").replace("spring", "autumn") + "Ask Kim first.\n"
    (docs / "draft.txt").write_text(edited)
    return "draft.txt"


def copied_over_an_open_file(docs, config):
    shutil.copy(docs / "hr/salary.md", docs / "old.md")
    return "old.md"


def conflicted_copy(docs, config):
    config.write_text(USERS + RULE.replace("hr/**", "hr/salary.md"))
    source = "hr/salary (Kim's conflicted copy 2026-05-01).md"
    (docs / source).write_text(f"The salary band for engineers: raised from {FIGURE} dollars.")
    return source


def emptied_rules(docs, config):
    config.write_text(USERS)
    return "hr/salary.md"


def cut_rules(docs, config):
    config.write_text(USERS + RULE.partition("readers")[0])
    return "hr/salary.md"


def new_file_while_the_rules_are_empty(docs, config):
    emptied_rules(docs, config)
    (docs / "hr/new.md").write_text(f"Next year the salary band for engineers tops {FIGURE}.")
    return "hr/new.md"


def new_file_in_the_renamed_folder(docs, config):
    renamed_folder(docs, config)
    (docs / "people/new.md").write_text(f"Next year the salary band for engineers tops {FIGURE}.")
    return "people/new.md"


def new_file_in_the_renamed_folder_made_again(docs, config):
    source = new_file_in_the_renamed_folder(docs, config)
    (docs / "hr").mkdir()
    return source


def moved_out_and_rule_removed(docs, config):
    emptied_rules(docs, config)
    return moved_out(docs, config)


# Each gives the source under which the closed text now stands.
ACCIDENTS = [
    renamed_folder,
    moved_out,
    copied_out,
    copied_out_and_edited,
    copied_over_an_open_file,
    conflicted_copy,
    emptied_rules,
    cut_rules,
    new_file_while_the_rules_are_empty,
    new_file_in_the_renamed_folder,
    new_file_in_the_renamed_folder_made_again,
    moved_out_and_rule_removed,
]
