package project

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"mull/internal/text"
)

// drives is where WSL shows the drives of Windows. Tests put it elsewhere.
var drives = "/mnt"

// inDistribution captures the name of a WSL distribution, and a path inside it, as Windows spells them.
var inDistribution = text.Pattern(`(?i)^//wsl(?:\$|\.localhost)/([^/]+)(.*)`)

// IsWindowsPath reports whether path starts with a drive letter, or is inside a distribution of WSL.
func IsWindowsPath(path string) bool {
	hasDrive := len(path) > 2 && path[1] == ':' && (path[2] == '\\' || path[2] == '/')
	if strings.HasPrefix(path, `\\`) || strings.HasPrefix(path, "//") {
		_, _, onDrive := cutDrive(withSlashes(path))
		return onDrive || inDistribution().MatchString(withSlashes(path))
	}
	return hasDrive
}

// Spell returns the one spelling of an absolute path: that of this machine if it can reach the
// folder, in the letter case that is on disk, and otherwise that of Windows, with slashes.
func Spell(dir string) string {
	fromWindows := IsWindowsPath(dir)
	if fromWindows {
		dir = withSlashes(dir)
	}
	if match := inDistribution().FindStringSubmatch(dir); match != nil {
		if own := os.Getenv("WSL_DISTRO_NAME"); own != "" && !strings.EqualFold(own, match[1]) {
			return "//wsl.localhost/" + match[1] + match[2]
		}
		dir = path.Clean("/" + match[2])
		fromWindows = false
	}
	letter, rest, onDrive := cutDrive(dir)
	if !onDrive {
		return caseOnDisk(dir, false)
	}
	mounted := drives + "/" + strings.ToLower(letter)
	if _, err := os.Stat(mounted); err != nil {
		return strings.ToUpper(letter) + ":" + path.Clean("/"+rest)
	}
	return caseOnDisk(path.Join(mounted, rest), fromWindows)
}

func withSlashes(dir string) string {
	dir = strings.ReplaceAll(dir, `\`, "/")
	// Windows puts these before a path that may be long.
	dir = strings.Replace(dir, "//?/UNC/", "//", 1)
	return strings.TrimRight(strings.TrimPrefix(dir, "//?/"), "/")
}

// cutDrive splits D:/src and /mnt/d/src alike.
func cutDrive(dir string) (letter, rest string, onDrive bool) {
	letter, rest, _ = strings.Cut(dir, ":")
	if below, isMounted := strings.CutPrefix(dir, drives+"/"); isMounted {
		letter, rest, _ = strings.Cut(below, "/")
	}
	return letter, rest, len(letter) == 1 && unicode.IsLetter(rune(letter[0]))
}

// IsOnDrive reports whether a path is on a drive of Windows, in either spelling.
func IsOnDrive(dir string) bool {
	_, _, onDrive := cutDrive(dir)
	return onDrive
}

// Folded is the same for all spellings of a folder that Spell has returned. They can still
// differ for one on a drive of Windows that is not there to say what its letter case is.
func Folded(dir string) string {
	if !IsOnDrive(dir) {
		return dir
	}
	if _, err := os.Stat(dir); err == nil {
		return dir
	}
	return strings.ToLower(dir)
}

// windowsSpellings returns the ways in which Windows names a folder on one of its drives.
func windowsSpellings(dir string) []string {
	letter, rest, onDrive := cutDrive(dir)
	if !onDrive {
		return nil
	}
	rest = path.Clean("/" + rest)
	lower := strings.ToLower(letter)
	return []string{strings.ToUpper(letter) + ":" + rest, lower + ":" + rest, drives + "/" + lower + rest}
}

// caseOnDisk spells each name as its folder lists it, where the file system takes any case.
// With anyCase it does so everywhere, for a name that is not there as it is written.
func caseOnDisk(dir string, anyCase bool) string {
	parent, name := filepath.Split(strings.TrimRight(dir, "/"))
	if parent == "" {
		return dir
	}
	parent = caseOnDisk(parent, anyCase)
	asWritten := filepath.Join(parent, name)
	other := strings.ToUpper(name)
	if other == name {
		other = strings.ToLower(name)
	}
	// One failed look-up settles it on a file system that tells cases apart.
	if _, err := lstat(filepath.Join(parent, other)); other == name || err != nil && !anyCase {
		return asWritten
	}
	if _, err := lstat(asWritten); err != nil && !anyCase {
		return asWritten
	}
	entries, _ := os.ReadDir(parent)
	var alike []string
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), name) {
			alike = append(alike, entry.Name())
		}
	}
	if len(alike) != 1 {
		return asWritten
	}
	return filepath.Join(parent, alike[0])
}

// lstat is replaced by a test, which cannot count on a file system that ignores case.
var lstat = os.Lstat
