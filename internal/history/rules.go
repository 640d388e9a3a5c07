package history

// RulesVersion is the version of the rules by which history is judged.
//
// Raise it by one with any change that would judge an old transcript or commit differently: in a
// transcript reader, in cue or shell, or in the extraction of facts, tasks and signals in this
// package. Every session is then derived again in the background; see Store.Rederive.
//
// An index that was written before versions were kept counts as version 1.
const RulesVersion = 1
