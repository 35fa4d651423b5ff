"""Explanations that the tests share."""

from zoglog import Explanation as E

MARKUP = "<script>document.title='x'</script><b>&amp; \\N \\l \"q\" ]]> {a|b}</b>"


def approval():
    score = E("score(ann,780)", "fact", source="people.csv row 7", text="Ann's score is 780")
    credit = E(
        "good_credit(ann)",
        "rule",
        [score, E("780>=750", "test")],
        "rules.pl:12",
        text="Ann has good credit",
    )
    risk = E(
        "probability(risk,default=yes,[job=steady],0.04)",
        "model",
        [E("job=steady", "model", text="A steady job lowers the risk from 11% to 4%"), credit],
        data={"probability": 0.04},
        text="The risk of default is 4%",
    )
    premises = [credit, E("\\+bankrupt(ann)", "absent"), risk, E("phone(ann,@(none))", "fact")]
    return E(
        "approved(ann)", "rule", premises, "rules.pl:3", {"query": "HIDDEN"}, "Ann gets the loan"
    )


def refusal():
    score = E("score(bob,720)", "fact", source="people.csv row 8", text="Bob's score is 720")
    credit = E(
        "good_credit(bob)",
        "failed",
        [score, E("720>=750", "failed")],
        "rules.pl:12",
        text="Bob has good credit",
    )
    clause = {"data": {"clause": True}, "text": "Bob gets the loan"}
    first = E("approved(bob)", "failed", [E("adult(bob)", "fact"), credit], "rules.pl:3", **clause)
    second = E("approved(bob)", "failed", [E("guarantor(bob,_)", "failed")], "rules.pl:6", **clause)
    data = {"missing": ["guarantor(bob,_)", "signed(bob)"], "query": "HIDDEN"}
    return E("approved(bob)", "failed", [first, second], data=data, text="Bob gets the loan")


def chain(depth):
    step = E("bottom", "fact")
    for n in range(depth):
        step = E(f"level({n})", "rule", [E(f"link({n})", "fact"), step])
    return step


def ladder(depth):
    """A proof whose unfolding doubles, nearly, with each level."""
    low, high = E("fib(0)", "fact"), E("fib(1)", "fact")
    for n in range(2, depth):
        low, high = high, E(f"fib({n})", "rule", [high, low])
    return high


def marked_up(text=MARKUP):
    return E(text, "failed", [E(text, "fact", (), text, text=text)], data={"missing": [text]})
