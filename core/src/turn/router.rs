//! Sorts a prompt into quick, normal or deep work, and says what guidance fits it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Words, words::Prose};
use crate::base::text;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "TurnDepth")]
pub enum Depth {
    Quick,
    #[default]
    Normal,
    Deep,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "TurnRoute")]
pub struct Route {
    pub depth: Depth,
    pub bug: bool,
    pub visual: bool,
    /// The user asked for a plan or an opinion, so a reply about future work is the work.
    pub talk_only: bool,
}

/// People say what they want before and after what they paste.
const READ_AT_EACH_END: usize = 1000;

const OTHER_SENSES: &str = "error handl|error messag|error page|error code|error type|error class|\
    error boundar|error log|error state|errors log|handle error|custom error|bug report|bug tracker|\
    debug log|debug mode|debug flag|debug build|crash report|fail fast|deep cop|deep link|deep clon|\
    deep equal|deep merg|deep learning|quick sort|quick start|quick action|more quickly|too quickly|\
    not thorough|no need to be thorough|don t refactor|do not refactor|without refactor|no refactor|\
    manejo de error|mensaje de error|mensajes de error|mas rapid|sin refactor|no refactor|\
    에러 처리|오류 처리|예외 처리|에러 메시지|오류 메시지|더 빠르게";

/// The user asks for care in so many words.
const INSISTS: &str = "thorough*|exhaustive*|rigorous*|comprehensive*|meticulous*|carefully|deep|\
    deeply|in depth|end to end|see it through|production ready|root cause|ultragravity|\
    a fondo|exhaustiv*|riguros*|minucios*|cuidadosamente|en profundidad|a profundidad|a conciencia|\
    de principio a fin|de punta a punta|de extremo a extremo|hasta el final|causa raiz|\
    철저|꼼꼼|끝까지|깊이|깊게|심층|완벽하게|빠짐없이|근본 원인|면밀";

/// Work that is wide or risky by its nature.
const LARGE: &str = "refactor*|migrat*|rewrite|rewriting|redesign*|rearchitect*|architecture|\
    overhaul*|restructur*|from scratch|whole codebase|entire codebase|across the codebase|\
    implement the plan|production|deploy*|security|vulnerab*|authentication|authorization|auth|\
    race condition*|concurrency|data loss|audit|\
    migra|migrar|migracion*|migre|reescrib*|redisen*|reestructur*|arquitectura|desde cero|\
    todo el proyecto|todo el codigo|produccion|desplieg*|desplegar|seguridad|autenticacion|\
    autorizacion|audita|auditar|\
    리팩터|리팩토|마이그레이션|재작성|재설계|아키텍처|전면|처음부터|배포|프로덕션|보안|취약점|인증|이관";

const TRIVIAL: &str = "typo|typos|one liner|errata|erratas|오타";

const HURRIES: &str = "quick|quickly|brief|briefly|in short|short answer|tl dr|tldr|\
    in one line|in one sentence|in a sentence|\
    rapido|rapida|rapidito|rapidamente|breve|brevemente|en pocas palabras|en una linea|\
    간단히|간단하게|간략|빠르게|빨리|짧게|한 줄로";

const EXPLAINS: &str = "explain*|describe|summarize|summarise|tell me|walk me through|\
    explica*|explique*|describ*|resumeme|resume|resumir|dime|cuentame|\
    설명|요약|알려|뭐야|뭔가요|무엇|무슨 뜻|뭐예요|뭐지|어디";

const QUESTIONS: &str = "what|which|where|who|when|how does|how is|how many|how do|is there|does|\
    que es|que hace|que significa|cual|cuales|donde|como funciona|para que|cuantos|cuantas";

const THANKS: &str = "thanks|thank you|hi|hello|gracias|hola|고마워|감사|안녕";

const HANDS_OFF: &str = "just explain|only explain|explain only|review only|no edits|\
    no code changes|don t change anything|do not change anything|don t edit anything|\
    do not edit anything|without changing anything|\
    solo explica*|no cambies nada|sin cambiar nada|no toques nada|no edites nada|설명만|검토만|확인만";

const PLANS: &str = "your plan|a plan|plan only|only plan|just plan|plan first|how would you|\
    what would you|what will you|next steps|propose|outline|don t implement|do not implement|\
    don t start|do not start|before you start|before starting|\
    un plan|tu plan|como harias|que harias|que vas a|propon*|no implementes|no empieces|\
    계획|어떻게 할|제안|구현하지 마|시작하지 마";

const CHANGES: &str = "fix|add|implement|create|build|make|write|change|update|remove|delete|\
    rename|move|replace|rewrite|refactor|migrate|port|convert|deploy|debug|solve|resolve|\
    arregl*|corrig*|corregir|anad*|agreg*|implementa|implementar|implementalo|crea|crear|construye|\
    haz|hazlo|escribe|cambia*|actualiza|elimina|borra|refactoriza|refactorizalo|migra|soluciona*|\
    고쳐|고치|수정|추가|구현해|구현하고|만들|작성해|바꿔|변경해|삭제해|해결|링해|링하고|이션해|이션하고";

const BUG: &str = "bug|bugs|buggy|debug*|crash*|error|errors|exception|traceback|stack trace|panic*|\
    segfault*|fails|failing|failed|failure*|broken|broke|breaks|regression|flaky|hangs|freezes|leak*|\
    not working|doesn t work|does not work|isn t working|stopped working|won t start|wrong|incorrect*|\
    typeerror|valueerror|keyerror|nullpointerexception|root cause|race condition*|\
    errores|falla*|fallo|fallos|roto|rota|rompe|rompio|no funciona*|dejo de funcionar|se cuelga|\
    se cae|se cierra|excepcion|depura*|causa raiz|\
    버그|오류|에러|크래시|충돌|실패|안 돼|안돼|안 됨|안됨|안 되|작동하지|동작하지|작동 안|동작 안|고장|디버|깨져|깨짐|죽어|멈춰|튕";

const VISUAL: &str = "ui|ux|css|html|svg|canvas|webgl|layout|animation*|responsive|dark mode|\
    landing page|web page|webpage|home page|homepage|website|frontend|front end|button|buttons|modal|\
    navbar|sidebar|dashboard|chart|charts|game|games|sprite*|stylesheet*|styling|tailwind|font|fonts|\
    icon|icons|logo|screenshot*|visual*|mockup|\
    interfaz grafica|interfaz de usuario|pagina web|sitio web|pantalla*|boton|botones|animacion*|\
    maquet*|grafico|graficos|grafica|juego|juegos|estilos|modo oscuro|icono*|\
    화면|디자인|레이아웃|애니메이션|버튼|차트|게임|웹페이지|웹 페이지|웹사이트|랜딩|아이콘|다크 모드|반응형";

const DEEP_GUIDANCE: &str = "This is deep work. Before you change anything, name the proof: the \
    command whose success will show that the work is done. Run it after your last change, so that \
    its exit code is the command's own. The turn is held until a check has succeeded.";

const BUG_GUIDANCE: &str = "This is a bug, so diagnose before you edit. Reproduce it first. List \
    at least three competing hypotheses and gather the evidence that tells them apart. Trace the \
    whole chain from root cause to symptom. Run the same reproduction before and after the fix, \
    and report the hypotheses that you rejected.";

const VISUAL_GUIDANCE: &str = "This is visual work, and code that runs can still look wrong. Render \
    the result in a browser or the real program and look at a screenshot. Fix what is visibly \
    wrong, then look once more.";

pub fn route(prompt: &str, words: &Words) -> Route {
    let said = own_words(prompt);
    let prose = Prose::new(&said).without(OTHER_SENSES);
    let hands_off = prose.has(HANDS_OFF);
    let changes = !hands_off && prose.has(CHANGES);
    let bug = prose.has_typed(&words.bug) || prose.has(BUG);
    let asks = || prose.has(EXPLAINS) || (prose.starts_with(QUESTIONS) && !bug);
    let chats = || prose.words().count() <= 3 && prose.has(THANKS);

    // The first that holds decides.
    let rules: [(&dyn Fn() -> bool, Depth); 6] = [
        (&|| prose.has_typed(&words.deep), Depth::Deep),
        (&|| prose.has_typed(&words.quick), Depth::Quick),
        (&|| !hands_off && prose.has(INSISTS), Depth::Deep),
        (&|| hands_off || prose.has(TRIVIAL) || (!changes && (asks() || chats())), Depth::Quick),
        (&|| prose.has(LARGE), Depth::Deep),
        (&|| prose.has(HURRIES), Depth::Quick),
    ];
    let depth = rules.iter().find(|(holds, _)| holds()).map_or(Depth::Normal, |(_, depth)| *depth);
    let guided = depth != Depth::Quick;
    Route {
        depth,
        bug: guided && bug,
        visual: guided && (prose.has_typed(&words.visual) || prose.has(VISUAL)),
        talk_only: hands_off || prose.has(PLANS),
    }
}

/// The prompt without its code blocks and the paths that it names: `src/auth/quick.ts` asks nothing.
fn own_words(prompt: &str) -> String {
    let prose = prompt.split("```").step_by(2).collect::<Vec<_>>().join(" ");
    let start = text::head(&prose, READ_AT_EACH_END);
    let rest = &prose[prose.floor_char_boundary(READ_AT_EACH_END)..];
    let end = text::tail(rest, READ_AT_EACH_END);
    let words = start.split_whitespace().chain(end.split_whitespace());
    words.map(without_path).collect::<Vec<_>>().join(" ")
}

/// Of a file's name only the extension is kept, since that says what kind of work it is.
fn without_path(word: &str) -> &str {
    let name = word.trim_end_matches(|c: char| !c.is_alphanumeric());
    match name.rsplit_once('.') {
        Some((stem, extension)) if !stem.is_empty() && stem.is_ascii() => extension,
        _ => word,
    }
}

impl Route {
    /// What the agent is told at the start of the turn.
    pub fn guidance(self) -> Vec<&'static str> {
        let fitting = [
            (self.depth == Depth::Deep, DEEP_GUIDANCE),
            (self.bug, BUG_GUIDANCE),
            (self.visual, VISUAL_GUIDANCE),
        ];
        fitting.into_iter().filter_map(|(fits, text)| fits.then_some(text)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::{Depth::*, *};

    fn routed(prompt: &str) -> Route {
        route(prompt, &Words::default())
    }

    #[test]
    fn prompts_are_sorted_in_three_languages() {
        let examples = [
            (Quick, "explain this function quickly"),
            (Quick, "What does the auth module do?"),
            (Quick, "briefly explain the migration"),
            (Quick, "fix the typo in the security page"),
            (Quick, "Thanks!"),
            (Quick, "just explain how to refactor it"),
            (Quick, "Explícame rápido qué hace esta función"),
            (Quick, "¿Qué hace este módulo?"),
            (Quick, "이 함수 간단히 설명해줘"),
            (Quick, "오타 고쳐줘"),
            (Normal, "add a --verbose flag"),
            (Normal, "make a deep copy of the options"),
            (Normal, "make the list load more quickly"),
            (Normal, "add the author's name to the footer"),
            (Normal, "rename the helper in src/auth/quick.ts"),
            (Normal, "add a flag\n```\nrefactor thoroughly\n```"),
            (Normal, "explain the cache and then add a limit to it"),
            (Normal, "haz que la lista sea más rápida"),
            (Normal, "añade un campo de teléfono"),
            (Normal, "전화번호 필드를 추가해줘"),
            (Normal, ""),
            (Deep, "refactor auth thoroughly"),
            (Deep, "quickly migrate the database"),
            (Deep, "MIGRATE the settings page and see it through"),
            (Deep, "Refactoriza el módulo de pagos"),
            (Deep, "revisa la autenticacion a fondo"),
            (Deep, "haz la migracio\u{301}n"),
            (Deep, "인증 모듈을 철저하게 리팩토링해줘"),
            (Deep, "DB를 마이그레이션해줘"),
        ];
        for (depth, prompt) in examples {
            assert_eq!(routed(prompt).depth, depth, "{prompt}");
        }
    }

    #[test]
    fn bugs_and_visual_work_are_told_from_their_lookalikes() {
        let examples = [
            ("fix the crash on startup", true, false),
            ("what is causing this crash?", true, false),
            ("el login no funciona", true, false),
            ("시작할 때 오류가 나요, 고쳐줘", true, false),
            ("build a snake game in HTML", false, true),
            ("tidy up main.css", false, true),
            ("crea una página web", false, true),
            ("UI를 새로 만들어줘", false, true),
            ("the modal is broken", true, true),
            ("add error handling to the build guide", false, false),
            ("quickly fix the broken button", false, false),
        ];
        for (prompt, bug, visual) in examples {
            let route = routed(prompt);
            assert_eq!((route.bug, route.visual), (bug, visual), "{prompt}");
        }
    }

    #[test]
    fn the_projects_own_words_come_first() {
        let words = Words {
            deep: vec!["Gründlich".into(), "billing*".into(), "徹底".into(), " ".into()],
            quick: vec!["nit".into()],
            ..Words::default()
        };
        for prompt in ["mach es gründlich", "quickly touch the billings", "これを徹底的に"]
        {
            assert_eq!(route(prompt, &words).depth, Deep, "{prompt}");
        }
        assert_eq!(route("nit: refactor this", &words).depth, Quick);
        assert_eq!(route("add a unit", &words).depth, Normal);
    }

    #[test]
    fn quick_work_gets_no_guidance() {
        assert!(routed("quickly explain this crash in the UI").guidance().is_empty());
        assert_eq!(routed("thoroughly fix the broken layout").guidance().len(), 3);
    }
}
