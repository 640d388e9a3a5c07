package pi

import (
	"fmt"
	"path/filepath"

	"mull/internal/host"
	"mull/internal/host/transcript"
	"mull/internal/host/transcript/rawjson"
)

// These are the tools of extension/run.ts. None has the name of one of pi's own, which ask no guard.
const (
	readTool   = "read_file"
	searchTool = "search_text"
	shellTool  = "run_command"
	writeTool  = "write_file"
)

var runTools = map[string]transcript.Category{
	readTool:   transcript.Read,
	searchTool: transcript.Search,
	shellTool:  transcript.Shell,
	writeTool:  transcript.Edit,
}

// Tools returns the names of a run's tools. Files are listed with the shell.
func (Host) Tools() host.ToolNames {
	return host.ToolNames{Read: readTool, Search: searchTool, List: shellTool, Shell: shellTool, Write: writeTool}
}

// aimRunCall fills in what a call of a run's tool acts on.
func aimRunCall(call *host.ToolCall, arguments rawjson.Value) {
	if call.Tool == shellTool {
		call.Command = arguments.Get("command").Text()
		return
	}
	call.Paths = []string{arguments.Get("path").Text()}
	call.Pattern = arguments.Get("glob").Text()
}

// VetCall wants a command or a whole path, which the extension always sends. An argument of a wrong type reads as "".
func (Host) VetCall(call host.ToolCall) error {
	if _, isOfARun := runTools[call.Tool]; !isOfARun {
		return fmt.Errorf("%s is not available while planning", call.Tool)
	}
	hasWholePath := len(call.Paths) == 1 && filepath.IsAbs(call.Paths[0])
	if call.Command == "" && !hasWholePath {
		return fmt.Errorf("the arguments of %s could not be read", call.Tool)
	}
	return nil
}
