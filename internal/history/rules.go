package history

// RulesVersion is the version of the rules by which history is judged.
//
// Raise it by one with any change that would judge an old transcript or commit differently: in a
// transcript reader, in cue or shell, or in the extraction of facts, tasks and signals in this
// package. Raise it too when ingest or suggest would make something else of the same signals.
// Every session is then derived again in the background, and after that mull's own lessons and
// suggestions; see Store.Rederive and app.ApplyNewRules.
//
// An index that was written before versions were kept counts as version 1.
const RulesVersion = 2
