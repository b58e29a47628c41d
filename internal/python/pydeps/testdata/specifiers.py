"""Writes specifiers.txt, the answers of the packaging library: python specifiers.py > specifiers.txt"""

import packaging
from packaging.specifiers import InvalidSpecifier, SpecifierSet

VERSIONS = """
    0 0.0.1 0.9 1 1.0 1.0.0 1.0.1 1.0.0.1 1.1 1.10 1.10.8 1.4.5 1.4.5.2 1.5 2 2.0.0 2.4.1 3.11.7 2024.1.15
    1.0a1 1.0b2 1.0rc1 2.0b3 2.0.0rc1 1.0.dev1 1.0a1.dev1 1.0.post1 1.0.post1.dev1 1.4.5.post2
    1!0.5 1!1.0 1.0+cpu 1.0.1+cu118
"""
OPERANDS = """
    0 1 1.0 1.0.0 1.4.5 1.4.5.1 2 20240115120000 1.0a1 2.0b3 1.0RC1 1.0-alpha.1 1.0.dev1 1.0.post1 1.0-1 1.0_r2
    1!1.0 v1.0 1.0+cpu 1.0+a.b-c_d 1.* 1.0.* 1.4.5.* 1.x latest
"""
OPERATORS = "== != < <= > >= ~= ==="
SPECIFIERS = [operator + operand for operator in OPERATORS.split() for operand in OPERANDS.split()] + [
    *(">=1,<2", ">=1.0,!=1.1,<2", ">=1.0, !=1.0.*, !=1.4.*", ">= 1.0", ">=1,", ">=1.0,<=1.0", ">=1.0,>1.0"),
    *(">1,<1", ">=2,<1", "<1.0,>=1.0", "==1.0,!=1.0", ">=1 <2", "=1.0", "1.0", "^1.0", "~1.0", "==", "*"),
]

print(f"packaging {packaging.__version__}:", *VERSIONS.split())
for text in SPECIFIERS:
    try:
        specifier = SpecifierSet(text)
    except InvalidSpecifier:
        print(f"{text}: invalid")
    else:
        print(f"{text}:", "".join("y" if specifier.contains(v, prereleases=True) else "-" for v in VERSIONS.split()))
