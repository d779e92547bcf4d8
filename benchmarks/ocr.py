"""Measure OCR on pages that are printed here from known text: python -m benchmarks.ocr [TEXTS]

TEXTS is a folder of Chinese and English Markdown, by default the samples. It needs the `ocr`
extra, and fontconfig with a font for Simplified Chinese.
"""

import argparse
import random
import re
import resource
import subprocess
import tempfile
import textwrap
import time
import unicodedata
from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from itertools import cycle, islice
from pathlib import Path

import numpy
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from rapidocr import RapidOCR

from benchmarks.speed import YOUJU, timed
from knowledge.readers import Options, ocr, read_document
from knowledge.readers.ocr import engine

SAMPLES = Path(__file__).parents[1] / "knowledge" / "samples"
PAGES = 5  # of each language and quality
LETTERS = {"Chinese": 900, "English": 2600}  # that about fill a page
FONTS = {"Chinese": "serif:lang=zh-cn", "English": "serif:lang=en"}
LINE = {"Chinese": 40, "English": 80}  # letters


def pages_of(texts: Path, language: str) -> Iterator[str]:
    """The plain sentences of that language, in a fixed order: those with numbers first."""
    pattern = (
        r"[一-鿿\d，、；（）%]{12,}。" if language == "Chinese" else r"[A-Z][\w ,%$()-]{30,}\."
    )
    flags = re.ASCII if language == "English" else re.NOFLAG
    files = (path.read_text("utf-8") for path in texts.rglob("*.md"))
    sentences = sorted({it for text in files for it in re.findall(pattern, text, flags)})
    random.Random(0).shuffle(sentences)
    sentences.sort(key=lambda it: not re.search(r"\d", it))
    page = ""
    for sentence in cycle(sentences):
        page += sentence + " " * (language == "English")
        if len(page) > LETTERS[language]:
            yield page
            page = ""


def printed(text: str, language: str, poor: bool) -> Image.Image:
    """A clean scan has 200 dpi. A poor one has 120, with skew, blur, grain and compression."""
    asked = ["fc-match", "--format", "%{file}\n%{index}", FONTS[language]]
    face, index = subprocess.check_output(asked, text=True).split("\n")
    font = ImageFont.truetype(face, 10.5 * 200 / 72, int(index))
    picture = Image.new("L", (1654, 2339), 255)  # A4
    for number, line in enumerate(textwrap.wrap(text, LINE[language])):
        ImageDraw.Draw(picture).text((200, 200 + 45 * number), line, font=font)
    if not poor:
        return picture
    picture = picture.resize((992, 1403))
    picture = picture.rotate(1.5, Image.BICUBIC, fillcolor=255).filter(
        ImageFilter.GaussianBlur(0.6)
    )
    grain = numpy.random.default_rng(0).normal(-20, 12, picture.size[::-1])
    Image.fromarray((picture + grain).clip(0, 255).astype("uint8")).save(
        file := BytesIO(), "jpeg", quality=40
    )
    return Image.open(file)


def plain(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).split())


def edits(truth: str, found: str) -> int:
    """The Levenshtein distance."""
    above = list(range(len(found) + 1))
    for row, wanted in enumerate(truth, 1):
        line = [row]
        for at, letter in enumerate(found):
            line.append(min(above[at] + (wanted != letter), above[at + 1] + 1, line[at] + 1))
        above = line
    return above[-1]


def accuracy(texts: Path, language: str, poor: bool, scratch: Path) -> None:
    truths = list(islice(pages_of(texts, language), PAGES))
    paths = [scratch / f"{language}-{poor}-{at}.png" for at in range(PAGES)]
    for truth, path in zip(truths, paths, strict=True):
        printed(truth, language, poor).save(path)
    options = Options(ocr_cache=scratch / "ocr.sqlite")
    list(ocr.recognise({path: [1] for path in paths}, scratch / "ocr.sqlite"))
    count = Counter[str]()
    for truth, path in zip(truths, paths, strict=True):
        found = " ".join(it.text for it in read_document(path, "1", options).passages)
        wanted, read = (Counter(re.findall(r"\d+", plain(it))) for it in (truth, found))
        count.update(letters=len(plain(truth)), edits=edits(plain(truth), plain(found)))
        count.update(numbers=wanted.total(), right=(wanted & read).total())
    print(
        f"{language}, {'poor' if poor else 'clean'}: "
        f"{1 - count['edits'] / count['letters']:.2%} of {count['letters']:,} characters, "
        f"{count['right']} of {count['numbers']} numbers"
    )


def beside_rapidocr(texts: Path) -> None:
    """CPU time for a page, on one thread, once the models are loaded."""
    settings = {"Global.log_level": "error", "EngineConfig.onnxruntime.intra_op_num_threads": 1}
    ways = {"youju": engine.scan_pixels, "bare rapidocr": RapidOCR(params=settings)}
    for number, language in enumerate(["Chinese", *LETTERS]):
        page = printed(next(pages_of(texts, language)), language, poor=False).convert("RGB")
        for way, recognise in ways.items():
            started = time.process_time()
            recognise(numpy.asarray(page))
            if number:  # the first only loads the models
                print(f"a page of {language}: {way} {time.process_time() - started:.1f} CPU s")


def indexing(texts: Path, count: int, scratch: Path) -> None:
    """The whole command on one scanned PDF, and again with nothing changed."""
    first, *rest = (
        printed(it, "Chinese", False) for it in islice(pages_of(texts, "Chinese"), count)
    )
    (folder := scratch / f"{count}").mkdir()
    first.save(folder / "scan.pdf", resolution=200, save_all=True, append_images=rest)
    command = [YOUJU, "index", "--knowledge", folder, "--data-dir", scratch / f"{count}-data"]
    for turn in ("first", "again"):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        cost = timed(command)
        spent = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        print(f"youju index, {count} page(s), {turn}: {cost.seconds:.1f} s, {spent:.1f} CPU s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path, nargs="?", default=SAMPLES)
    texts = parser.parse_args().texts
    with tempfile.TemporaryDirectory() as scratch:
        for language in LETTERS:
            for poor in (False, True):
                accuracy(texts, language, poor, Path(scratch))
        for count in (1, 20):
            indexing(texts, count, Path(scratch))
    beside_rapidocr(texts)


if __name__ == "__main__":
    main()
