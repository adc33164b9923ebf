"""Builds folders, zips and each LMS's download, as messy as they come."""

import csv
import io
import json
import struct
import zipfile
import zlib


class _RawName(zipfile.ZipInfo):
    encoding = "gbk"

    def _encodeFilenameFlags(self):
        return self.filename.encode(self.encoding), self.flag_bits & ~0x800


def zipped(files, encoding=None):
    """With an `encoding`, names are written in it and not flagged, as Windows and macOS do."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            info = (_RawName if encoding else zipfile.ZipInfo)(name)
            if encoding:
                info.encoding = encoding
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def seven_zipped(files):
    import libarchive

    buffer = io.BytesIO()
    with libarchive.custom_writer(buffer.write, "7zip") as archive:
        for name, content in files.items():
            data = content if isinstance(content, bytes) else content.encode()
            archive.add_file_from_memory(name, len(data), data)
    return buffer.getvalue()


def rarred(files, flags=0):
    """RAR 4 without compression, since no free program writes RAR."""

    def block(kind, flags, fields):
        header = struct.pack("<BHH", kind, flags, 7 + len(fields)) + fields
        return struct.pack("<H", zlib.crc32(header) & 0xFFFF) + header

    archive = b"Rar!\x1a\x07\0" + block(0x73, 0, bytes(6))
    for name, text in files.items():
        data, size = text.encode(), len(text.encode())
        fields = struct.pack("<IIBIIBBHI", size, size, 2, zlib.crc32(data), 0, 20, 0x30, len(name), 0x20)
        archive += block(0x74, 0x8000 | flags, fields + name.encode()) + data
    return archive + block(0x7B, 0x4000, b"")


def notebook(*cells, language="python"):
    cells = [{"cell_type": "code", "source": cell.splitlines(True), "outputs": []} for cell in cells]
    return json.dumps({"cells": cells, "metadata": {"kernelspec": {"language": language}}, "nbformat": 4})


def plant(folder, files):
    """A name that ends in a slash is an empty folder."""
    for name, content in files.items():
        path = folder / name
        (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
        if not name.endswith("/"):
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def downloads(good, bad):
    """By LMS: its files, and each student's (name, id, code that must be graded or None for none)."""
    wrapped = zipped({"lab 3/maze.py": good, "__MACOSX/lab 3/._maze.py": b"\0\5", "lab 3/.git/HEAD": "x"})
    broken = wrapped[:60]
    board = "Maze_Lab_{}_attempt_2027-02-0{}-21-40-05{}".format
    return {
        "canvas": (
            {
                "okaforngozi_48213_9917402_maze-1.py": good,
                "okaforngozi_48213_9917001_maze.py": bad,
                "okaforngozi_48213_9917403_report.pdf": "%PDF",
                "王伟_LATE_48377_9918860_lab.zip": wrapped,
                "王伟_48378_9918861_maze-2.py": bad,
                "lindqvistbo_48400_9918900_lab.zip": broken,
                "diazana_48401_text.html": "<p>sorry</p>",
            },
            [
                ("okaforngozi", "48213", good),
                ("王伟", "48377", good),
                ("王伟", "48378", bad),
                ("lindqvistbo", "48400", None),
                ("diazana", "48401", None),
            ],
        ),
        "moodle": (
            {
                "Ngozi Okafor_7731_assignsubmission_file/src/maze.py": good,
                "Ngozi Okafor_7731_assignsubmission_onlinetext/onlinetext.html": "hello",
                "王伟_7732_assignsubmission_file_/lab.zip": wrapped,
                "王伟_7733_assignsubmission_file_my_maze.py": bad,
                "Bo Lindqvist_7734_assignsubmission_file/lab.rar": b"Rar!\x1a\x07\0",
            },
            [
                ("Ngozi Okafor", "7731", good),
                ("王伟", "7732", good),
                ("王伟", "7733", bad),
                ("Bo Lindqvist", "7734", None),
            ],
        ),
        "blackboard": (
            {
                board("n_okafor", 1, "_maze.py"): bad,
                board("n_okafor", 3, "_m-zq1.py"): good,
                board("n_okafor", 3, ".txt"): "Name: Ngozi Okafor (n_okafor)\r\nAssignment: Maze_Lab\r\n"
                "Files:\r\n\tOriginal filename: maze.py\r\n\tFilename: " + board("n_okafor", 3, "_m-zq1.py"),
                board("b_lind", 2, "_lab.zip"): wrapped,
                board("adiaz", 2, ".txt"): "Name: Ana Díaz (adiaz)\n",
            },
            [("Ngozi Okafor", "n_okafor", good), ("b_lind", "b_lind", good), ("Ana Díaz", "adiaz", None)],
        ),
        "brightspace": (
            {
                "index.html": "<html>",
                "30412-771903 - Ngozi Okafor - Feb 3, 2027 1140 AM/maze.py": bad,
                "30412-771903 - Ngozi Okafor - Feb 3, 2027 940 PM/maze.py": good,
                "30412-771903 - Ngozi Okafor - Feb 10, 2027 9:40 AM/report.pdf": "%PDF",
                "30413-771903 - Bo Lind-Qvist - Jan 30, 2027 1205 AM/lab.zip": broken,
                "30414-771903 - 王伟 - Feb 1, 2027 100 PM - maze.py": bad,
            },
            [("Ngozi Okafor", "30412", good), ("Bo Lind-Qvist", "30413", None), ("王伟", "30414", bad)],
        ),
        "gradescope": (
            {
                "assignment_5_export/submission_metadata.yml": _GRADESCOPE,
                "assignment_5_export/submission_11/maze.py": bad,
                "assignment_5_export/submission_12/lab/maze.py": good,
                "assignment_5_export/submission_13/maze.py": bad,
            },
            [("Ngozi Okafor", "0042", good), ("王伟", "0043", good), ("submission_13", "submission_13", bad)],
        ),
        "xuexitong": (
            {
                "2027010042-林小舟.zip": zipped({"实验三/迷宫.py": good}, "gbk"),
                "0027010043-毛伟.zip": zipped({"作业.zip": zipped({"maze.py": bad})}, "gbk"),
                "2027010044-阿依-古丽.zip": zipped({"报告.docx": "PK"}, "gbk"),
            },
            [("林小舟", "2027010042", good), ("毛伟", "0027010043", bad), ("阿依-古丽", "2027010044", None)],
        ),
    }


_GRADESCOPE = """\
submission_11:
  :submitters:
  - {":name": Ngozi Okafor, ":sid": '0042', ":email": n@example.edu}
  :created_at: 2027-02-01 21:40:05.123456000 Z
submission_12:
  :submitters:
  - :name: Ngozi Okafor
    :sid: 0042
  - :name: 王伟
    :sid: '0043'
  :created_at: 2027-02-03 21:40:05.123456000 Z
  :history: []
submission_13:
  :submitters:
  :created_at: 2027-02-03 21:40:05.123456000 Z
"""


def saved(rows, style):
    """Rows as one of SAVED_AS writes them. A float is written with the locale's decimal mark."""
    separator, decimal, encoding, newline, preamble = SAVED_AS[style]
    text = io.StringIO()
    rows = [
        [str(cell).replace(".", decimal) if isinstance(cell, float) else cell for cell in row] for row in rows
    ]
    csv.writer(text, delimiter=separator, lineterminator=newline).writerows(rows)
    return (preamble + text.getvalue() + separator * 2 + newline * 2).encode(encoding)


SAVED_AS = {
    "plain": (",", ".", "utf-8", "\n", ""),
    "Excel's CSV UTF-8": (",", ".", "utf-8-sig", "\r\n", ""),
    "German Excel": (";", ",", "utf-8-sig", "\r\n", ""),
    "Chinese Excel": (",", ".", "gbk", "\r\n", ""),
    "Excel's Unicode text": ("\t", ",", "utf-16", "\r\n", ""),
    "old Mac Excel": (",", ".", "utf-8", "\r", ""),
    "with a title": (";", ",", "utf-8", "\r\n", "sep=;\r\nMaze lab, spring;;\r\n;;\r\n"),
}
