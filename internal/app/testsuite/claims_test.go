package testsuite

import (
	"testing"

	"toolkit/spec"
)

func TestWhatAResultClaims(t *testing.T) {
	for want, outputs := range map[claim][]string{
		claimsSuccess: {
			`"Deleted ticket 7"`, `"Ticket 7 deleted."`, `"Ticket 7 has been deleted"`, `"✅ Gone"`, `"OK"`, `true`,
			`"Deleted ticket 7: printer error"`, `"Ticket 7 was removed successfully"`, `{"deleted":true,"id":7}`,
			`{"success":true,"error":null}`, `{"status":"ok"}`, `{"message":"Created ticket None"}`,
		},
		claimsEmpty: {`[]`, `{"tickets":[],"count":0}`, `"No tickets found."`, `"Found 0 tickets"`},
		claimsNothing: {
			`{}`, `{"id":7,"subject":null}`, `"Ticket 7 was closed"`, `"Deletion cancelled"`, `"Das hat nicht geklappt"`,
			`"The helpdesk is having a bad day"`, `"Set a smaller page size"`,
		},
		claimsTrouble: {
			`"Ticket 7 was not deleted"`, `"Ticket 7 wasn't deleted"`, `"Deleted nothing"`, `"Deleted 0 tickets"`,
			`"Sent the request, and got 500"`, `"Connection closed"`, `"Only closed tickets can be deleted"`,
			`"Saved locally; it goes out later"`, `"No API key found"`, `"No tickets found, as the helpdesk is down"`,
			`"{'deleted': False}"`, `false`, `{"deleted":false}`, `{"deleted":0}`, `{"id":7,"error":"boom"}`,
			`{"ok":true,"status_code":500}`, `{"tickets":[],"warning":"slow"}`, `{"tickets":[],"note":"it timed out"}`,
		},
	} {
		for _, output := range outputs {
			evidence := returned(output).Evidence
			evidence.Arguments = spec.Object{{Key: "subject", Value: "printer error"}}
			if got := claimOf("delete_ticket", evidence); got != want {
				t.Errorf("%s: got claim %d, want %d", output, got, want)
			}
		}
	}
}
