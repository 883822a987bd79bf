"""The build for any Linux, and the runtimes in an installed tree. tests/manual/clean_debian.sh tries it in a bare Debian."""
import os
import re
import shutil
import zipfile

from common import LOPE, ROOT, Picture
from ports import PortCase


class Portable(PortCase):
    def test_a_packed_game_needs_only_the_c_and_cpp_runtime_and_draws(self):
        self.lope("new", "game")
        self.assertEqual(self.lope("pack", "game", "-o", "game.bin").stderr, "")
        needed = re.findall(r"NEEDED +(\S+)\.so", self.call(["objdump", "-p", "game.bin"]).stdout)
        self.assertLessEqual(set(needed), {"libc", "libm", "libstdc++", "libgcc_s", "ld-linux-x86-64", "ld-linux-aarch64"})
        args = ["--headless", "--replay", "game/stairs.replay", "--hash", "--screenshot"]
        self.assertEqual(self.call(["./game.bin", *args, "packed.png"]).stdout, self.lope("run", "game", *args, "own.png").stdout)
        self.assert_alike(Picture(self.folder / "packed.png"), Picture(self.folder / "own.png"))

    def test_an_installed_lope_packs_for_all_three_small_and_with_licences(self):
        self.call([ROOT / "packaging/install.sh", ROOT / "build/release", self.folder / "usr"])
        self.lope("new", "game")
        for name, system in (("a.bin", "Linux"), ("a.exe", "Windows"), ("a.zip", "the web")):
            self.assertIn("for " + system, self.call(["usr/bin/lope", "pack", "game", "-o", name]).stdout)
            self.assertLess(os.path.getsize(self.folder / name), 2e6 if name == "a.zip" else 1e7)
            self.assert_has(zipfile.ZipFile(self.folder / name).read("lope-licenses.txt").decode(), "Sam Lantinga", "PUC-Rio", "Gailly")

    def test_the_package_has_them_too(self):
        package = self.call([ROOT / "packaging/deb.sh", ROOT / "build/release", "."]).stdout.strip()
        self.assert_has(self.call(["dpkg-deb", "--contents", package]).stdout, "lope/windows/lope.exe", "lope/web/player.wasm", "lope/portable/lope")

    def test_a_runtime_of_other_sources_is_refused(self):
        shutil.copy(LOPE, self.folder / "lope")
        self.write("windows/lope.exe", "MZ")
        self.lope("new", "game")
        self.assertIn("other sources", self.call(["./lope", "pack", "game", "-o", "a.exe"], status=2).stderr)
