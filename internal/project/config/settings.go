package config

import (
	"fmt"
	"strings"

	"mull/internal/text/hint"
)

// Names of the settings, as they stand in the files.
const (
	Enabled           = "enabled"
	TTLHours          = "ttl_hours"
	Mode              = "expansion_mode"
	SkipPermissions   = "skip_permissions"
	AllowCommands     = "allow_commands"
	AllowFolders      = "allow_folders"
	Model             = "model"
	Filter            = "menu_filter"
	ContextTurns      = "context_turns"
	Editor            = "editor"
	EditDraftFirst    = "edit_draft_first"
	Preview           = "preview"
	Icons             = "icons"
	Theme             = "theme"
	Nudge             = "nudge"
	BackgroundRuns    = "background_max_runs"
	BackgroundMinutes = "background_max_minutes"
	BackgroundCost    = "background_max_cost_usd"
	DailyCost         = "daily_max_cost_usd"
	CustomModel       = "custom_model"
	Include           = "include"
	Exclude           = "exclude"
	RetentionDays     = "retention_days"
	Suggestions       = "suggestions"
	Briefing          = "briefing"
	TuneModel         = "tune_model"
	TuneCost          = "tune_max_cost_usd"
	Recall            = "recall"
	RecallHoldout     = "recall_holdout"
	BudgetAlerts      = "budget_alerts"
	Recap             = "recap"
	BudgetCalls       = "budget_max_calls"
	BudgetMinutes     = "budget_max_minutes"
	BudgetTokens      = "budget_max_tokens"
	Host              = "host"
	CodexModel        = "codex_model"
	PiModel           = "pi_model"
	IngestMode        = "ingest_mode"
	IngestModel       = "ingest_model"
	IngestCost        = "ingest_max_cost_usd"
	RepeatsModel      = "repeats_model"
	RepeatsCost       = "repeats_max_cost_usd"
	AutoIngest        = "auto_ingest"
	AutoIngestCost    = "auto_ingest_daily_cost_usd"
)

// TuneTargets is a list in mull's own file, and no setting.
const TuneTargets = "tune_targets"

// Values of Mode.
const (
	Interactive = "interactive"
	Auto        = "auto"
)

// Values of Recall. RecallLessons keeps known fixes too.
const (
	RecallAll     = "all"
	RecallLessons = "lessons"
	RecallOff     = "off"
)

// Values of Nudge.
const (
	NudgeQuiet = "quiet"
	NudgeStop  = "stop"
	NudgeOff   = "off"
)

// KeyPrefix starts the name of a key binding's setting: "keys.archive".
const KeyPrefix = "keys."

// Setting describes one setting. Values travel as text and are typed only in the file.
type Setting struct {
	Name    string
	About   string
	Default string
	// Choices is the order in which the browser cycles the setting.
	Choices []string
	// shared settings live in the store's config.json, where cc-reflection reads them.
	shared bool
	parse  parser
}

const defaultModel = "opus"

// ModelSettings are the settings that name a model to ask in Claude Code. Each other host has one for all purposes.
var ModelSettings = []string{Model, IngestModel, RepeatsModel, TuneModel}

var (
	models   = []string{"opus", "sonnet", "haiku"}
	booleans = []string{"false", "true"}
)

// Settings lists every setting; the shared ones come first, in the order of their file.
var Settings = []Setting{
	shared(flag(Enabled, "true", "Turned off, the hooks are silent and mull seed write refuses")),
	shared(Setting{Name: TTLHours, Default: "72", parse: positive, About: "Hours until a new seed falls asleep"}),
	shared(choice(Mode, "Whether the agent runs in a pane or on its own", Interactive, Auto)),
	shared(flag(SkipPermissions, "false", "Let the agent run any command and edit any file, unasked")),
	shared(Setting{
		Name: Model, Default: defaultModel, Choices: models, parse: modelName,
		About: "The thought agent's model in Claude Code: any name that claude takes",
	}),
	shared(choice(Filter, "Which seeds are listed", "active", "outdated", "archived", "all")),
	shared(Setting{
		Name: ContextTurns, Default: "3", Choices: []string{"0", "3", "5", "10"}, parse: whole(0, 20),
		About: "Turns of your conversation that the agent sees, 0 to 20",
	}),
	{Name: Editor, parse: oneLine, About: "Your real editor's command; empty means VISUAL, EDITOR, then PATH"},
	flag(EditDraftFirst, "false", "Ctrl+G opens the real editor at once when the draft is not empty"),
	flag(Preview, "true", "Show the preview"),
	choice(Icons, "The icon set; auto picks ascii where the terminal lacks Unicode", "auto", "emoji", "ascii"),
	choice(Theme, "Colours for a light or dark terminal; auto asks the terminal", "auto", "dark", "light"),
	choice(Nudge, "When the agent is asked to reflect: with your next prompt, as it stops, or never",
		NudgeQuiet, NudgeStop, NudgeOff),
	{Name: BackgroundRuns, Default: "3", parse: whole(1, 20), About: "Background runs at one time"},
	{Name: BackgroundMinutes, Default: "15", parse: positive, About: "Minutes after which a background run is stopped"},
	{Name: BackgroundCost, Default: "3", parse: positive, About: "Dollars after which a background run is stopped"},
	{Name: DailyCost, Default: "15", parse: positive, About: "Dollars that all unattended runs may cost in a day"},
	{
		Name: Include, parse: folders,
		About: "The only folders whose history is kept, separated by commas; empty means all",
	},
	{Name: Exclude, parse: folders, About: "Folders whose history is never kept, separated by commas"},
	{
		Name: AllowCommands, parse: commandStarts,
		About: "Commands that the thought agent may also run, by their first words, separated by commas; --project sets it for one project",
	},
	{
		Name: AllowFolders, parse: wholeFolders,
		About: "Folders that the thought agent may also read, separated by commas; --project sets it for one project",
	},
	{
		Name: RetentionDays, Default: "0", parse: whole(0, 36500),
		About: "Days for which history is kept; 0 means for good",
	},
	flag(Suggestions, "true", "Turn what recurs in history into suggested seeds"),
	choice(Host, "The coding agent that expands seeds and answers for the model; auto is the one that opened mull",
		Auto, "claude", "codex", "pi"),
	{Name: CodexModel, Default: "default", parse: modelName, About: "The model for all that mull asks through Codex"},
	{Name: PiModel, Default: "default", parse: modelName, About: "The same for pi, as provider/id"},
	flag(Briefing, "true", "Give each new session the briefing"),
	choice(IngestMode, "Whether lessons are drawn from history, with no model, as soon as there is new evidence",
		Auto, "manual"),
	{Name: IngestModel, Default: "haiku", parse: modelName, About: "The model of mull lesson ingest in Claude Code"},
	{Name: IngestCost, Default: "0.25", parse: positive, About: "Dollars that one ingest may cost"},
	{Name: RepeatsModel, Default: "sonnet", parse: modelName, About: "The model that reads your messages for repeats in Claude Code"},
	{Name: RepeatsCost, Default: "0.5", parse: positive, About: "Dollars that one such reading may cost"},
	flag(AutoIngest, "false", "Have a model read new evidence in the background, between sessions"),
	{Name: AutoIngestCost, Default: "1", parse: positive, About: "Dollars that it may cost in a day"},
	choice(Recall, "What is recalled: past tasks too, only lessons and known fixes, or nothing; --project sets it for one project",
		RecallAll, RecallLessons, RecallOff),
	{
		Name: RecallHoldout, Default: "0", parse: share,
		About: "The share of tasks, 0 to 1, from which recall is withheld at random, to measure it",
	},
	flag(BudgetAlerts, "false", "Tell the agent when a task passes 100%, 150% and 200% of its budget"),
	flag(Recap, "false", "Show a line on what a task took, when it ends"),
	{
		Name: BudgetCalls, Default: "0", parse: whole(0, 1e6),
		About: "The most tool calls that a task's budget may have; 0 means no limit",
	},
	{Name: BudgetMinutes, Default: "0", parse: whole(0, 1e6), About: "The same for minutes"},
	{Name: BudgetTokens, Default: "0", parse: whole(0, 1e9), About: "The same for output tokens"},
	{Name: TuneModel, Default: "sonnet", parse: modelName, About: "The model of mull tune in Claude Code, unless a target names one"},
	{Name: TuneCost, Default: "1", parse: positive, About: "Dollars that one tune may cost"},
	{
		Name: CustomModel, parse: optional(modelName),
		About: "A fourth model to cycle through; set when you leave such a model",
	},
}

var shortNames = map[string]string{"mode": Mode, "filter": Filter}

// Lookup finds a setting by its name, its name with hyphens, or its short name.
func Lookup(name string) (Setting, error) {
	if action, ok := strings.CutPrefix(name, KeyPrefix); ok && isWord(action) {
		return Setting{Name: name, parse: oneLine}, nil
	}
	wanted := strings.ReplaceAll(name, "-", "_")
	for _, setting := range Settings {
		if setting.Name == wanted || setting.Name == shortNames[wanted] {
			return setting, nil
		}
	}
	err := fmt.Errorf("there is no setting %q", name)
	for _, setting := range Settings {
		if wanted != "" && strings.Contains(setting.Name, wanted) {
			return Setting{}, hint.Add(err, "did you mean %s?", setting.Name)
		}
	}
	return Setting{}, hint.Add(err, `"mull config list" shows them all`)
}

// Parse returns value as it is stored, or an error that says what is allowed.
func (s Setting) Parse(value string) (any, error) {
	typed, err := s.parse(strings.TrimSpace(value))
	if err != nil {
		return nil, fmt.Errorf("%s cannot be %q: %w", s.Name, value, err)
	}
	return typed, nil
}

func shared(s Setting) Setting {
	s.shared = true
	return s
}

func flag(name, initial, about string) Setting {
	return Setting{Name: name, About: about, Default: initial, Choices: booleans, parse: boolean}
}

// choice makes a setting whose default is the first of its choices.
func choice(name, about string, choices ...string) Setting {
	return Setting{Name: name, About: about, Default: choices[0], Choices: choices, parse: oneOf(choices)}
}

func isWord(s string) bool {
	return s != "" && strings.Trim(s, "abcdefghijklmnopqrstuvwxyz_") == ""
}
