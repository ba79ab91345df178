import type { Schemas } from "../../client/index.js";
import { viewedAs } from "../app/route.js";
import { useSession } from "../app/session.js";
import { selectorWords } from "../ui/format.js";
import type { FormValues } from "../ui/forms.js";
import { Facts, Quote } from "../ui/labels.js";
import { Value } from "../ui/value.js";
import { answerInput, textOf } from "./answer-input.js";
import { Card, Decision, Expiry, RunLink, WaitsFor } from "./card.js";
import { DecisionForm } from "./decision-form.js";
import { useOpened } from "./item.js";

export function QuestionCard({ question }: { question: Schemas["Question"] }) {
  const { api, mine } = useOpened();
  const { id, status, to, task, value, answeredBy, actedBy, answeredAt, expiresAt, createdAt } = question;
  const isPending = status === "pending";
  const answersAnything = useSession().identity.admin && viewedAs() === undefined;
  const input = answerInput(question);
  async function answer(values: FormValues): Promise<string> {
    const body = { value: input.read(values), ifCreatedAt: createdAt };
    await api.call("POST W/questions/{question}/answer", { params: { question: id }, body });
    return "Answered.";
  }
  return (
    <Card>
      <Quote text={question.description} />
      <Facts
        of={{
          "Asked of": selectorWords(to),
          Task: task && <RunLink to={{ task }}>{task}</RunLink>,
          Expires: isPending && <Expiry at={expiresAt} />,
          "If it expires":
            isPending &&
            expiresAt &&
            question.default !== undefined &&
            `The answer is ${textOf(question.default)}`,
        }}
      />
      {question.erased && <p class="notice plain">What was asked has been erased.</p>}
      {answeredBy && <Decision agent={answeredBy} actedBy={actedBy} verb="answered" at={answeredAt} />}
      {status === "expired" && (
        <p class="notice plain">It expired unanswered{value !== undefined && ", and took its default"}.</p>
      )}
      {status === "withdrawn" && <p class="notice plain">It was withdrawn, and needs no answer.</p>}
      {value !== undefined && <Value of={value} />}
      {isPending &&
        (mine || answersAnything ? (
          // What was picked for one question means nothing for another of the same id.
          <DecisionForm key={createdAt} action="Answer" decide={answer}>
            {input.fields}
          </DecisionForm>
        ) : (
          <WaitsFor selectors={to} />
        ))}
    </Card>
  );
}
