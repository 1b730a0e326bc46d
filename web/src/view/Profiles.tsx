import { useId, useState } from "preact/hooks";
import { messageOf } from "../state/notices";
import type { Page } from "../state/page";
import { Button, DialogButton } from "./controls";

/** Chooses a profile, or makes one. With `canEdit` it also renames and deletes the chosen one. */
export function Profiles({ page: { library, play }, canEdit }: { page: Page; canEdit?: boolean }) {
  const [id, profile] = [useId(), play.profile.value];
  const choose = (name: string) => play.restart({}, name);
  const add = (close: () => void) => (
    <NameForm verb="Add" onName={(name) => choose(library.addProfile(name))} onDone={close} />
  );
  const rename = (close: () => void) => (
    <NameForm verb="Rename" name={profile} onName={(name) => library.renameProfile(profile, name)} onDone={close} />
  );
  return (
    <div class="row wrapping profiles">
      <div class="field">
        <label for={id}>Profile</label>
        <select id={id} value={library.findProfile(profile)} onChange={(event) => choose(event.currentTarget.value)}>
          {library.profiles.value.map((name) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </select>
      </div>
      <DialogButton icon="add" label="New profile" content={add} />
      {canEdit && <DialogButton icon="edit" label="Rename profile" title="Rename the profile" content={rename} />}
      {canEdit && <Button icon="remove" label="Delete profile" onClick={() => library.deleteProfile(profile)} />}
    </div>
  );
}

interface NameFormProps {
  verb: string;
  name?: string;
  /** Throws if the name is refused. */
  onName: (name: string) => void;
  onDone: () => void;
}

function NameForm({ verb, name, onName, onDone }: NameFormProps) {
  const [error, setError] = useState("");
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    try {
      onName(String(new FormData(event.target as HTMLFormElement).get("name")));
      onDone();
    } catch (cause) {
      setError(messageOf(cause));
    }
  };
  return (
    <form onSubmit={submit}>
      <label class="field">
        <span>Name</span>
        <input type="text" name="name" autocomplete="off" defaultValue={name} />
      </label>
      <p class="error" role="alert">
        {error}
      </p>
      <button type="submit" class="button primary">
        {verb}
      </button>
    </form>
  );
}
