package text

import "unicode/utf8"

// Tokens estimates a model's tokens in a text of English and code.
func Tokens(s string) int { return TokensIn(utf8.RuneCountInString(s)) }

// TokensIn is Tokens for a text of so many characters.
func TokensIn(characters int) int { return (characters + 3) / 4 }
