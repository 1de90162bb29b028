//! The early-stop guard: does a final reply end by announcing work that it has not done?

use super::words::{Prose, listed};
use crate::base::text;

/// Each is followed by a verb of [`WORK`], with [`FILLERS`] between them.
const INTENTS: &str = "i ll|i will|i shall|i m going to|i am going to|i m now going to|\
    i am now going to|i m about to|i am about to|let me|let s|now to|time to|we ll now|we will now|\
    now i need to|next i need to|\
    voy a|vamos a|procedo a|procedere a|paso a|pasare a|dejame|permiteme|me pongo a";

const FILLERS: &str =
    "now|next|then|first|also|just|quickly|immediately|go|ahead|and|ahora|primero";

const WORK: &str = "add|address|adjust|analyse|analyze|apply|begin|build|change|check|clean|commit|\
    complete|configure|continue|convert|correct|create|debug|define|delete|deploy|dig|do|edit|examine|\
    execute|explore|extract|find|finish|fix|generate|get|handle|implement|inspect|install|integrate|\
    investigate|look|make|merge|migrate|modify|move|open|patch|port|proceed|re|read|rebuild|refactor|\
    remove|rename|replace|rerun|resolve|restructure|retry|revert|review|rewrite|run|scaffold|search|\
    set|split|start|tackle|take|test|try|update|verify|wire|work|write|\
    abrir*|actualizar*|agregar*|ajustar*|analizar*|anadir*|aplicar*|arreglar*|borrar*|buscar*|cambiar*|\
    comenzar*|compilar*|comprobar*|configurar*|construir*|continuar*|corregir*|correr*|crear*|editar*|\
    ejecutar*|eliminar*|empezar*|escribir*|generar*|hacer*|implementar*|instalar*|investigar*|leer*|\
    migrar*|modificar*|mover*|probar*|proceder*|reescribir*|refactorizar*|revisar*|solucionar*|\
    verificar*";

/// Spanish says "I will" in the verb alone, or with the present tense after "now".
const SPANISH_FUTURE: &str = "hare|ahora implemento|ahora creo el|ahora creo la|ahora actualizo|\
    ahora corrijo|ahora ejecuto|ahora escribo|ahora anado|ahora agrego|ahora lo hago|ahora lo arreglo";

const KOREAN_INTENTS: &str =
    "겠습니다|겠어요|게요|할게|볼게|칠게|들게|예정입니다|할 것입니다|할 겁니다|하려고 합니다";
const KOREAN_WORK: &str = "구현|수정|작성|추가|생성|만들|고치|고칠|고쳐|실행|진행|시작|적용|변경|삭제|제거|확인|\
    검토|살펴|조사|분석|테스트|리팩|업데이트|설치|빌드|정리|작업|해결|바꾸|바꿀|옮기|돌려";

/// The agent offers, waits, or speaks of another time.
const NOT_NOW: &str = "if|unless|once|when|whenever|until|as soon as|after you*|let me know|tell me|\
    say the word|confirm and|you want|you d like|your approval|your confirmation|your go ahead|\
    your call|should you|wait*|later|tomorrow|next time|in future|in the future|going forward|\
    from now on|follow up|next session|next turn|separate pr|make sure to|take that|do my best|\
    si|cuando|en cuanto|una vez|avisame|dime|confirma*|espero|esperar*|mas tarde|manana|\
    la proxima|en el futuro|de ahora en adelante|\
    시면|다면|하면|되면|나면|주세요|기다리|기다릴|나중에|다음에는|다음번|앞으로|내일|경우|승인";

/// A question may come without its mark, or a few sentences before the end.
const ASKS: &str = "should i|shall i|do you want|would you like|let me know|please confirm|\
    quieres que|te parece|avisame|할까요|될까요|하시겠|알려 주세요|알려주세요|말씀해";

/// Sentences that only pad an announcement.
const PADDING: &str = "this will|this should|this may|this might|that will|that way|it will|one moment|\
    stand by|hang on|hold on|give me a|please wait|starting now|here we go|\
    un momento|esto tomara|esto llevara|esto permitira|잠시만|잠깐만";

/// The sentence that announces work, if the reply ends on one.
pub fn announcement(reply: &str) -> Option<String> {
    let ending = ending(reply)?;
    if ending.contains(['¿', '？']) || sentences(&ending).any(|sentence| sentence.ends_with('?'))
    {
        return None;
    }
    if Prose::new(&ending).has(ASKS) {
        return None;
    }
    let mut last = sentences(&ending).map(|sentence| (sentence, Prose::new(&unquoted(sentence))));
    let (sentence, prose) =
        last.rfind(|(_, prose)| !prose.is_empty() && !prose.starts_with(PADDING))?;
    (announces(&prose) && !prose.has(NOT_NOW)).then(|| text::line(sentence, 200))
}

fn announces(prose: &Prose) -> bool {
    let intends = INTENTS.split('|').flat_map(|intent| prose.after(intent)).any(|rest| {
        let verb = rest.split_whitespace().find(|word| !listed(FILLERS, word));
        verb.is_some_and(|verb| listed(WORK, verb))
    });
    let future = |word: &str| {
        ["are", "ere", "ire"].iter().any(|ending| word.ends_with(ending))
            && listed(WORK, &format!("{}lo", &word[..word.len() - 1]))
    };
    let korean = prose.has(KOREAN_WORK)
        && KOREAN_INTENTS.split('|').any(|intent| prose.after(intent).any(|rest| rest == " "));
    intends || korean || prose.has(SPANISH_FUTURE) || prose.words().any(future)
}

/// The last paragraph, or the one that leads into a closing list. `None` after code or a quotation.
fn ending(reply: &str) -> Option<String> {
    let mut lines = reply.trim_end().lines().rev().map(str::trim).peekable();
    let mut items = Vec::new();
    while let Some(line) = lines.next_if(|line| line.is_empty() || is_item(line)) {
        items.push(line);
    }
    if items.iter().any(|item| item.ends_with('?')) {
        return None;
    }
    if lines.peek()?.starts_with(['`', '>', '|']) && !lines.peek()?.ends_with(['.', ':']) {
        return None;
    }
    let mut paragraph: Vec<_> = lines.take_while(|line| !line.is_empty()).take(8).collect();
    paragraph.retain(|line| !line.starts_with('>'));
    paragraph.reverse();
    Some(paragraph.join("\n"))
}

fn is_item(line: &str) -> bool {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let numbered = after_number.len() < line.len()
        && (after_number.starts_with(". ") || after_number.starts_with(") "));
    numbered || ["- ", "* ", "• "].iter().any(|mark| line.starts_with(mark))
}

fn sentences(paragraph: &str) -> impl DoubleEndedIterator<Item = &str> {
    let mut found = Vec::new();
    let mut start = 0;
    for (at, c) in paragraph.char_indices() {
        let end = at + c.len_utf8();
        let closes = matches!(c, '.' | '!' | '?' | '。' | '…')
            && paragraph[end..]
                .chars()
                .next()
                .is_none_or(|next| next.is_whitespace() || next == '*');
        if closes || c == '\n' {
            found.push(&paragraph[start..end]);
            start = end;
        }
    }
    found.push(&paragraph[start..]);
    found.into_iter().map(str::trim).filter(|sentence| !sentence.is_empty())
}

/// Words in quotation marks or backticks are not the agent's own.
fn unquoted(sentence: &str) -> String {
    sentence.split(['"', '`', '“', '”', '«', '»']).step_by(2).collect::<Vec<_>>().join(" _ ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_that_ends_on_a_promise_is_caught() {
        for reply in [
            "I'll now implement the parser.",
            "I found the cause. Let me fix it now.",
            "The schema is ready.\n\nNext, I’ll add the tests in `a.test.ts`.",
            "I am going to go ahead and update the callers:",
            "I will make these changes:\n\n1. Split the file\n2. Add tests\n",
            "Now I'll run the build. This should take a moment.",
            "**I'll start with the router.**",
            "Ahora voy a implementar el analizador.",
            "Encontré el problema. A continuación corregiré la función.",
            "Voy a arreglarlo.",
            "이제 파서를 구현하겠습니다.",
            "원인을 찾았습니다. 바로 수정할게요!",
        ] {
            assert!(announcement(reply).is_some(), "{reply}");
        }
        assert_eq!(announcement("Found it. Let me fix it.").unwrap(), "Let me fix it.");
    }

    #[test]
    fn questions_offers_and_reports_pass() {
        for reply in [
            "",
            "Done. All 12 tests pass.",
            "I'll implement the parser next. Should I use a library?",
            "Which database do you use? Then I'll write the migration.",
            "If you want, I'll add tests too.",
            "Let me know if anything else is needed.",
            "Once you approve, I will run the migration.",
            "I'll wait for the build to finish.",
            "I'll leave the rest as it is.",
            "I will not change the public API.",
            "I'll fix it.\n\nFixed: the limit was off by one.",
            "Let me check the config. The port is 8080.",
            "I'll write it like this:\n```js\nlet a = 1\n```",
            "The button now says \"I'll do it\".",
            "You will need to run the migration.",
            "The shared software is ready to compare.",
            "I'll do one of these:\n- Should it retry?\n- Should it fail?",
            "Voy a implementarlo, ¿prefieres REST o GraphQL?",
            "Si quieres, voy a añadir las pruebas.",
            "Implementé el analizador y las pruebas pasan.",
            "파서를 구현했습니다.",
            "알겠습니다.",
            "원하시면 테스트도 추가하겠습니다.",
            "테스트도 추가할까요?",
        ] {
            assert_eq!(announcement(reply), None, "{reply}");
        }
    }
}
