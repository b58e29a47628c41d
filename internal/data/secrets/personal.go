package secrets

import (
	"maps"
	"net/netip"
	"slices"
	"strings"
)

// PersonalFields names the fields of a text that look like personal data, as record.redact would.
func PersonalFields(text string) []string {
	found := personalFields{}
	s := newScanner(found, nil)
	s.scan(text, nil)
	return slices.Sorted(maps.Keys(found))
}

// personalFields is a visitor that has no use for credentials.
type personalFields map[string]bool

func (personalFields) LearnSecret(_, _ string) {}
func (personalFields) userInfo(_, _ string)    {}
func (personalFields) learnBasic(string) bool  { return false }

const (
	personalNames = " firstname lastname fullname givenname familyname middlename surname realname maidenname " +
		"customername contactname cardholder cardholdername dob birthday birthdate dateofbirth phone telephone tel " +
		"mobile fax msisdn street streetaddress address1 address2 addressline1 addressline2 postcode postalcode zip " +
		"zipcode ssn socialsecuritynumber nationalid nino passport passportnumber taxid iban cardnumber " +
		"creditcard accountnumber driverslicense "
	people = " user customer person author owner contact employee patient member requester assignee sender recipient " +
		"profile account buyer client people "
)

func (p personalFields) field(f field, value string, from source) {
	value = strings.TrimSpace(value)
	if p[f.name] || strings.Trim(hidePlaceholders(value), "* ") == "" || isStatus(value) {
		return
	}
	parent := ""
	if f.parent != nil {
		parent = f.parent.folded
	}
	isAddress := strings.HasSuffix(f.folded, "address") && strings.Contains(value, " ")
	isPhone := strings.HasSuffix(strings.TrimSuffix(f.folded, "number"), "phone") && hasDigit(value)
	switch {
	case isOneOf(f.folded, personalNames) || isAddress || isPhone || from != number && isPersonalValue(f.folded, value):
		p[f.name] = true
	// Alone, these names would also redact what is not a person's.
	case (f.folded == "name" || f.folded == "displayname") && isOneOf(strings.TrimSuffix(parent, "s"), people),
		strings.HasSuffix(parent, "address") && isOneOf(f.folded, " line1 line2 city "):
		p[f.parent.name+"."+f.name] = true
	}
}

func isPersonalValue(folded, value string) bool {
	if len(value) < 6 || len(value) > 254 {
		return false
	}
	if isEmail(value) {
		return true
	}
	if address, err := netip.ParseAddr(value); err == nil {
		return address.IsGlobalUnicast() && !strings.Contains(folded, "version")
	}
	compact := strings.Map(func(r rune) rune {
		if strings.ContainsRune(" -().", r) {
			return -1
		}
		return r
	}, value)
	digits := strings.TrimPrefix(compact, "+")
	if lengthWhile(digits, isDigit) < len(digits) {
		return isIBAN(compact)
	}
	isPhone := value[0] == '+' && len(digits) >= 9 && len(digits) <= 15 && !strings.Contains(value, ".")
	isSocialSecurity := len(value) == 11 && len(digits) == 9 && value[3] == '-' && value[6] == '-'
	return isPhone || isSocialSecurity || isCardNumber(digits) && !strings.HasSuffix(folded, "id")
}

func isEmail(value string) bool {
	user, host, found := strings.Cut(value, "@")
	dot := strings.LastIndexByte(host, '.')
	return found && user != "" && !strings.ContainsAny(user, " :/<\"\n") && dot > 0 && len(host)-dot > 2 &&
		lengthWhile(host, isNameByte) == len(host) && isLetter(host[dot+1])
}

// isCardNumber checks the length, the first digit and the Luhn sum.
func isCardNumber(digits string) bool {
	if len(digits) < 14 || len(digits) > 19 || !startsWithAny(digits, "3456") {
		return false
	}
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i]-'0') << (i % 2)
		sum += digit/10 + digit%10
	}
	return sum%10 == 0
}

// isIBAN checks the form and the remainder by 97.
func isIBAN(text string) bool {
	if len(text) < 15 || len(text) > 34 || lengthWhile(text, isLetter) != 2 || text != strings.ToUpper(text) ||
		lengthWhile(text, isAlphanumeric) < len(text) {
		return false
	}
	remainder := 0
	for _, c := range []byte(text[4:] + text[:4]) {
		if isDigit(c) {
			remainder = (remainder*10 + int(c-'0')) % 97
		} else {
			remainder = (remainder*100 + int(c-'A') + 10) % 97
		}
	}
	return remainder == 1
}
