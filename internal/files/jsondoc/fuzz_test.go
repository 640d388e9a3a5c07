package jsondoc

import (
	"testing"

	"mull/internal/files/userfile"
)

func FuzzSource(f *testing.F) {
	f.Add("\ufeff{\r\n\t\"env\": {\"A\": \"}\"},\r\n\t\"hooks\": {\"Stop\": [1, {}]}\r\n}\r\n")
	f.Add(`{"env":{},"a\u002eb":[ ]}`)
	f.Fuzz(func(t *testing.T, file string) {
		source, err := SourceOf(userfile.File{Bytes: file})
		if err != nil {
			return
		}
		edited := source.Put("mull", "env", "VISUAL").Append("hook", "hooks", "Stop")
		doc, err := Parse([]byte(edited))
		if err != nil || doc.Get("env.VISUAL").Str != "mull" || doc.Get("hooks.Stop|@reverse|0").Str != "hook" {
			t.Fatalf("%v:\n%s", err, edited)
		}
		if len(source.root().children()) > 0 && !source.Get("added").Exists() && source.Put(1, "added").Remove("added") != source {
			t.Fatalf("adding and removing left:\n%q", source.Put(1, "added").Remove("added"))
		}
	})
}
