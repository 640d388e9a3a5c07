// Command layers is the lint rule for the order of mull's folders: a folder imports only from the rows below it.
// It reads on stdin what "make lint" has go list print: a line for each package, with its path and its imports.
package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// rows are in the order of docs/architecture.md. dev is first, so that the product never imports it.
var rows = [][]string{
	{"dev"},
	{"cmd"},
	{"tui", "integrate"},
	{"app"},
	{"expand"},
	{"recall", "instructions"},
	{"lessons"},
	{"seeds", "editor", "skill", "plan"},
	{"history"},
	{"host"},
	{"project"},
	{"system"},
	{"files"},
	{"text"},
}

func main() {
	faults := check(os.Stdin)
	for _, fault := range faults {
		fmt.Fprintln(os.Stderr, fault)
	}
	if len(faults) > 0 {
		os.Exit(1)
	}
}

func check(packages io.Reader) (faults []string) {
	count := 0
	for lines := bufio.NewScanner(packages); lines.Scan(); count++ {
		importer, imports, _ := strings.Cut(lines.Text(), " ")
		if rowOf(importer) < 0 {
			faults = append(faults, importer+" is in none of the rows")
		}
		for imported := range strings.FieldsSeq(imports) {
			crossesFolders := strings.HasPrefix(imported, "mull/") && folderOf(imported) != folderOf(importer)
			if crossesFolders && rowOf(imported) <= rowOf(importer) {
				faults = append(faults, importer+" imports "+imported+", which is not in a row below it")
			}
		}
	}
	if count == 0 {
		return []string{"no packages were listed"}
	}
	return faults
}

func folderOf(pkg string) string {
	pkg = strings.TrimPrefix(pkg, "mull/")
	pkg = strings.TrimPrefix(pkg, "internal/")
	folder, _, _ := strings.Cut(pkg, "/")
	return folder
}

func rowOf(pkg string) int {
	return slices.IndexFunc(rows, func(row []string) bool { return slices.Contains(row, folderOf(pkg)) })
}
