"""What a verdict says, in English and in Chinese."""

from ..text import Wording

_SENTENCES = {
    "taken at": (
        "Line {line} does not say which rows it is about. Its figures fit {where}.",
        "第 {line} 行没有写明是哪个样本集，其数值与 {where} 相符。",
    ),
    "wrong figure": ("{name} is {right}, not {given}.", "{name} 应为 {right}，而不是 {given}。"),
    "no rows": (
        "{name} is given, but no row reaches this node.",
        "给出了 {name}，但没有样本到达这个结点。",
    ),
    "wrong root": ("The root is {best}, not {given}.", "根结点应为 {best}，而不是 {given}。"),
    "line": (" (line {line})", "（第 {line} 行）"),
    "too many nodes": (
        "It has {size} nodes, and the limit is {limit}.",
        "共 {size} 个结点，超过了上限 {limit}。",
    ),
    "wrong class": (
        "The leaf says {given}, but should say {right} ({tally}).",
        "叶结点标为 {given}，应为 {right}（{tally}）。",
    ),
    "class tie": (
        "The leaf says {given}. The classes tie ({tally}), but {rule}: {right}.",
        "叶结点标为 {given}。类别并列（{tally}），但{rule}：{right}。",
    ),
    "stops early": (
        "Growth stops too early: the rows here ({tally}) can still be split on {best}.",
        "过早停止生长：这里的样本（{tally}）还可以按 {best} 划分。",
    ),
    "stops late": (
        "It splits on {name}, but should be a leaf: {reason}.",
        "按 {name} 划分了，但这里应是叶结点：{reason}。",
    ),
    "pruning keeps": (
        " Pruning keeps this split: it gets {split} validation rows right here, and a leaf {leaf}.",
        "剪枝会保留这次划分：划分后这里分对 {split} 个验证样本，不划分是 {leaf} 个。",
    ),
    "pruning cuts": (
        "Pruning cuts this split: it gets {split} validation rows right here, and a leaf {leaf}.",
        "剪枝会去掉这次划分：划分后这里分对 {split} 个验证样本，不划分是 {leaf} 个。",
    ),
    "like the midpoint": (
        "{given} parts the rows as the midpoint {point} does.",
        "{given} 与中位点 {point} 的划分效果相同。",
    ),
    "other tie": (
        "{given} ties for the best, but {rule}: {best}.",
        "{given} 并列最优，但{rule}：{best}。",
    ),
    "first of equals": ("the first of equal splits is taken", "并列的划分取第一个"),
    "splits on ids": (
        "It splits on {name}, which only numbers the rows.",
        "按 {name} 划分了，但它只是样本的编号。",
    ),
    "not the best": ("It splits on {given}.", "按 {given} 划分了。"),
    "one side": ("{given} leaves all the rows on one side.", "{given} 把所有样本分到了同一边。"),
    "not binary": (
        "{name} does not part one value from the rest, as --binary asks.",
        "{name} 没有按 --binary 的要求二分。",
    ),
    "not multiway": (
        "A branch of {name} takes several values (for CART, say --binary).",
        "{name} 的一个分支包含多个取值（CART 请加 --binary）。",
    ),
    "the best": (" The best is {best}.", "最优的是 {best}。"),
    "best elsewhere": (
        " This choice is the best under --criterion {criteria}.",
        "在 --criterion {criteria} 下它才是最优的。",
    ),
    "no branch": (
        "{name} has no branch for {values} (rows {ids}).",
        "{name} 的取值 {values} 没有分支（样本 {ids}）。",
    ),
    "several branches": (
        "{name} has several branches for {values} (rows {ids}).",
        "{name} 的取值 {values} 有多个分支（样本 {ids}）。",
    ),
    "no empty branch": (
        "{name} has no branch for {values}. The options ask for every value to have one, even "
        "without rows.",
        "{name} 的取值 {values} 没有分支。所选约定要求每个取值都有分支，即使没有样本。",
    ),
    "empty branch": (
        "No row takes this branch, and the options ask for none such.",
        "这个分支没有样本，所选约定不要空分支。",
    ),
    "empty branch's class": (
        "No row takes this branch, so it is a leaf with its parent's majority, {right} ({tally}).",
        "这个分支没有样本，应是叶结点，取父结点的多数类 {right}（{tally}）。",
    ),
}


def sentence(say: Wording, key: str, **blanks: object) -> str:
    return say(*_SENTENCES[key]).format(**blanks)
