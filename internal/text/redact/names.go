package redact

import (
	"cmp"
	"slices"
	"strings"
)

// secrecy is what a name says of its value.
type secrecy int

const (
	public   secrecy = iota
	doubtful         // key, auth: only a generated value is a secret
	token            // token, api_key: the value is not a word
	password         // the value may be anything
)

// nameStems lead to the names that are worth judging.
var nameStems = []string{"key", "token", "secret", "pass", "pw", "credential", "auth", "sig"}

// foreignNames are the words for a secret that are not made of nameStems, or not in ASCII.
var foreignNames = []struct {
	word    string
	secrecy secrecy
}{
	{"密码", password}, {"密碼", password}, {"口令", password},
	{"密钥", token}, {"秘钥", token}, {"金鑰", token}, {"令牌", token},
	{"パスワード", password}, {"トークン", token}, {"シークレット", token}, {"キー", token},
	{"비밀번호", password}, {"пароль", password},
	{"contraseña", password}, {"clave de api", token}, {"clave api", token}, {"clave secreta", token}, {"clave", token},
	{"kennwort", password}, {"schlüssel", token},
}

// These words, ahead of "pass", "token" or "key", tell what kind is meant.
var (
	publicPasses = []string{"first", "second", "last", "render", "should", "must", "tests", "all"}
	publicTokens = []string{"page", "next", "continuation", "cancellation", "eos", "bos", "pad", "unk", "unexpected"}
	publicKeys   = []string{
		"public", "pub", "primary", "foreign", "cache", "sort", "partition", "idempotency", "storage", "object",
	}
	// These make one word with "pass" or "pw", as in keytool's -storepass.
	passwordOwners = []string{
		"store", "key", "db", "sql", "pg", "root", "admin", "user", "bind", "new", "require", "proxy", "smtp", "ftp",
		"cert", "ssh",
	}
	secretKeys = []string{
		"api", "secret", "access", "private", "auth", "signing", "encryption", "master", "license", "account",
		"subscription",
	}
)

// qualifiers may follow the word that tells what a name is, as in API_KEY_PROD.
var qualifiers = []string{
	"", "prod", "production", "dev", "staging", "test", "live", "local", "old", "new", "value", "base", "b", "v",
	"hex", "confirmation",
}

// secrecyOf judges an identifier by its last word: DB_PASSWORD names a secret, password_file and token_count do not.
// before is the lower-case text ahead of it, for names of two words such as "api key".
func secrecyOf(name, before string) secrecy {
	rest, last := cutLastWord(name)
	for rest != "" && slices.Contains(qualifiers, last) {
		rest, last = cutLastWord(rest)
	}
	_, previous := cutLastWord(rest)
	wordsBefore := strings.TrimSuffix(before, " ")
	switch {
	case hasSuffix(last, "password", "passwd", "passphrase", "passwort", "passcode"):
		return password
	case last == "pass" || last == "pw" || last == "pwd":
		return abbreviationSecrecy(name, cmp.Or(previous, wordsBefore), previous == "")
	case hasSuffix(last, "pass", "pw", "pwd") && hasSuffix(last[:strings.LastIndexByte(last, 'p')], passwordOwners...):
		return password
	case hasPrefix(name, "-") && (last == "passin" || last == "passout"), last == "masterauth":
		return password
	case hasSuffix(last, "secret"):
		return password
	case hasSuffix(last, "token"):
		if hasSuffix(previous, publicTokens...) || hasSuffix(before, "unexpected ") {
			return public
		}
		return token
	case hasSuffix(last, "credential", "credentials"):
		return token
	case hasSuffix(last, "key"):
		kind := cmp.Or(strings.TrimSuffix(last, "key"), previous, wordsBefore)
		isEnvironmentName := previous != "" && !has(name, isLower)
		return keySecrecy(kind, isEnvironmentName)
	case last == "auth" || last == "sig" || last == "signature":
		return doubtful
	}
	return public
}

// abbreviationSecrecy keeps PASS: TestName, first_pass=true and PWD=dir apart from DB_PASS.
func abbreviationSecrecy(name, previous string, alone bool) secrecy {
	switch {
	case name == "PASS", hasSuffix(previous, publicPasses...):
		return public
	case alone:
		return token
	}
	return password
}

func keySecrecy(kind string, isEnvironmentName bool) secrecy {
	switch {
	case hasSuffix(kind, secretKeys...):
		return token
	case hasSuffix(kind, publicKeys...):
		return public
	case isEnvironmentName:
		return token
	}
	return doubtful
}

// cutLastWord splits snake, kebab and camel case. The word is in lower case, without a number after it.
func cutLastWord(name string) (rest, word string) {
	end := skipBack(name, len(name), func(b byte) bool { return !isLetter(b) })
	start := skipBack(name, end, isLower)
	if start == end {
		start = skipBack(name, end, isUpper)
	} else if isUpper(byteAt(name, start-1)) {
		start--
	}
	return name[:start], strings.ToLower(name[start:end])
}
