package pi

import (
	_ "embed"
	"strings"

	"mull/internal/files/jsondoc"
)

// These are the sources of mull's extensions, which pi loads as TypeScript.
var (
	//go:embed extension/protocol.ts
	protocolSource string
	//go:embed extension/bridge.ts
	bridgeSource string
	//go:embed extension/run.ts
	runSource string
	//go:embed extension/question.ts
	questionSource string
)

// extension makes one file of a source, the protocol and the settings. It is one file because pi refuses to start
// if an extension's import is missing.
func extension(source string, settings jsondoc.Doc) string {
	var file strings.Builder
	for line := range strings.Lines(source) {
		switch {
		case strings.Contains(line, `from "./protocol.ts"`):
			file.WriteString(protocolSource)
		case strings.HasPrefix(line, "declare const settings"):
			file.WriteString("const settings: Settings = " + string(settings) + ";\n")
		default:
			file.WriteString(line)
		}
	}
	return file.String()
}
