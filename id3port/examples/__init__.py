"""The built-in tables, with their credits."""

from pathlib import Path

_ZHOU = "Zhou Zhihua, Machine Learning (机器学习, 2016)"
_WEKA = "Witten and Frank, Data Mining, as Weka ships it"

CREDITS = {
    "watermelon2": f"{_ZHOU}, table 4.1",
    "watermelon2-train": f"{_ZHOU}, table 4.2, training rows",
    "watermelon2-validation": f"{_ZHOU}, table 4.2, validation rows",
    "watermelon3": f"{_ZHOU}, table 4.3",
    "watermelon3-16": f"{_ZHOU}, table 4.3 without 含糖率 and row 17",
    "watermelon2a": f"{_ZHOU}, table 4.4",
    "watermelon3a": f"{_ZHOU}, table 4.5",
    "loan": "Li Hang, 统计学习方法, table 5.1",
    "tennis": "Tom Mitchell, Machine Learning (1997), PlayTennis",
    "weather": f"{_WEKA}: weather",
    "lenses": f"{_WEKA}: contact lenses",
    "abc": "a six-row exercise from a worked example of ID3",
}


def path(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.csv")
