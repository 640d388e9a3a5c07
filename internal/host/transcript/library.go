package transcript

// Source is a host as a writer of transcripts.
type Source interface{}

// Library finds and reads the transcripts of several sources.
type Library struct{ Home, ClaudeDir string }
