import type { Availability } from "@/api/schema";
import type { Files } from "@/core/draft/files";
import styles from "./Scripts.module.css";

export const settingsFile = "script.yaml";
export const lockFile = "script.lock";
export const codeFile = ({ extension }: Availability) => `script.${extension}`;

export function starterFiles(language: Availability): Files {
  return { [codeFile(language)]: language.starter, [settingsFile]: 'summary: ""\ndescription: ""\n' };
}

export function LanguageChoice({
  languages,
  onChoose,
}: {
  languages: Availability[];
  onChoose(language: Availability): void;
}) {
  const groups = Map.groupBy(languages, ({ extension }) =>
    /sql|gql/.test(extension) ? "Queries" : "Programs",
  );
  return (
    <div className={styles.choice}>
      <p className="muted">
        A script is a function or a query. Its parameters become a form, and what it returns is its result.
      </p>
      {[...groups].map(([group, members]) => (
        <section key={group}>
          <h2>{group}</h2>
          <div className={styles.languages}>
            {members.map((language) => (
              <button key={language.name} type="button" onClick={() => onChoose(language)}>
                <strong>{language.title}</strong>
                <small className="truncate" data-tone={language.missing ? "warning" : "neutral"}>
                  {language.missing
                    ? "Not installed on the server"
                    : language.runtime || `.${language.extension}`}
                </small>
              </button>
            ))}
          </div>
        </section>
      ))}
    </div>
  );
}
