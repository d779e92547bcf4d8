"""The words that negate, in normalised text."""

ENGLISH = (
    *("not", "cannot", "no", "non", "never", "nobody", "nothing", "none"),
    *("neither", "nor", "without"),
)
CHINESE = ("不", "没", "未", "无", "非", "勿", "禁止", "严禁")
# These only begin like one.
LOOKALIKES = (
    *("不同", "不断", "不过", "不少", "不久", "不错", "不良", "不仅", "不但"),
    *("未来", "无线", "无理由", "非常", "非洲"),
)

NEGATION = (
    rf"(?:\b(?:{'|'.join(ENGLISH)})\b|n['’]t\b|(?!{'|'.join(LOOKALIKES)})(?:{'|'.join(CHINESE)}))"
)
