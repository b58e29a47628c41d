package present

import (
	"fmt"
	"strings"
	"sync"

	"github.com/tiktoken-go/tokenizer/codec"

	"toolkit/internal/base/words"
	"toolkit/internal/data/provider"
	"toolkit/internal/framework"
)

// Tokens counts the prompt line, or else the definition as compact JSON, in the o200k_base vocabulary.
func Tokens(sent framework.Sent) (int, error) {
	text := sent.Prompt
	if text == "" {
		definition, err := As(provider.OpenAI.Name, sent).MarshalJSON()
		if err != nil {
			return 0, err
		}
		text = strings.ReplaceAll(string(definition), "\n", "")
	}
	return countTokens(text)
}

// The tokenizer's time grows with the square of a word's length, so text is cut where no real word is this long.
const maxWord = 2000

var o200k = sync.OnceValue(codec.NewO200kBase)

func countTokens(text string) (total int, err error) {
	vocabulary := o200k()
	// start is where the uncounted text begins, and word is the length of the word so far.
	start, word := 0, 0
	for i, r := range text {
		word++
		if r == ' ' && i > 0 && text[i-1] != ' ' {
			word = 0
		}
		if word > maxWord {
			count, err := vocabulary.Count(text[start:i])
			if err != nil {
				return 0, err
			}
			total += count
			start, word = i, 0
		}
	}
	count, err := vocabulary.Count(text[start:])
	return total + count, err
}

// A text longer than all the samples is estimated from them, since a count takes a second for each few megabytes.
const samples, sampleSize = 32, 8 << 10

// TokenPhrase is as in "12 tokens", or "about 2.4M tokens" for a long text.
func TokenPhrase(text string) string {
	counted := text
	if len(text) > samples*sampleSize {
		var taken strings.Builder
		for i := range samples {
			taken.WriteString(strings.ToValidUTF8(text[i*(len(text)/samples):][:sampleSize], ""))
		}
		counted = taken.String()
	}
	count, err := countTokens(counted)
	if err != nil {
		return "tokens not counted"
	}
	if len(counted) == len(text) {
		return words.Count(count, "token")
	}
	thousands := float64(count) * float64(len(text)) / float64(len(counted)) / 1000
	if thousands < 1000 {
		return fmt.Sprintf("about %.0fk tokens", thousands)
	}
	return fmt.Sprintf("about %.1fM tokens", thousands/1000)
}
