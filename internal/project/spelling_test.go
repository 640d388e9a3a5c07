package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// withDriveD makes a drive that holds src/Shop, and returns where it is mounted.
func withDriveD(t *testing.T) string {
	t.Helper()
	drives = RealPath(t.TempDir())
	t.Cleanup(func() { drives = "/mnt" })
	if err := os.MkdirAll(drives+"/d/src/Shop", 0o700); err != nil {
		t.Fatal(err)
	}
	return drives + "/d"
}

func TestAFolderHasOneSpelling(t *testing.T) {
	d := withDriveD(t)
	t.Setenv("WSL_DISTRO_NAME", "Ubuntu")
	for typed, want := range map[string]string{
		`D:\src\Shop`:                     d + "/src/Shop",
		`d:/SRC/shop/`:                    d + "/src/Shop",
		`\\?\D:\src\Shop`:                 d + "/src/Shop",
		d + "/src/Shop":                   d + "/src/Shop",
		`D:\src\Shop\gone`:                d + "/src/Shop/gone",
		`e:\src\shop`:                     "E:/src/shop",
		drives + "/e/src/shop":            "E:/src/shop",
		drives + "/data/shop":             drives + "/data/shop",
		`\\wsl$\Ubuntu\srv\gone`:          "/srv/gone",
		`\\wsl.localhost\ubuntu\srv\gone`: "/srv/gone",
		`\\wsl$\Debian\srv\gone`:          "//wsl.localhost/Debian/srv/gone",
	} {
		if found, err := Find(typed); err != nil || found.Identity != want {
			t.Errorf("%s is %s (%v), want %s", typed, found.Identity, err, want)
		}
	}
}

func TestLetterCaseCountsOnlyWhereTheFileSystemTellsItApart(t *testing.T) {
	src := withDriveD(t) + "/src"
	if _, err := os.Stat(src + "/SHOP"); err != nil && Spell(src+"/shop") != src+"/shop" {
		t.Errorf("shop is taken for %s", Spell(src+"/shop"))
	}
	lstat = func(path string) (fs.FileInfo, error) {
		if strings.EqualFold(filepath.Base(path), "Shop") {
			path = src + "/Shop"
		}
		return os.Lstat(path)
	}
	t.Cleanup(func() { lstat = os.Lstat })
	if got := Spell(src + "/shop/gone"); got != src+"/Shop/gone" {
		t.Errorf("where case is ignored, shop/gone is %s", got)
	}
}
