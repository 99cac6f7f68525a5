import { supabase } from "./client";

export const courts = () => supabase.from("courts").select("*");
export const free = (day) => supabase.rpc("free_courts", { day });
export const bookings = () => supabase.from("bookings").select("id, note, courts(name)");
export const book = (user_id, court_id, starts_at, ends_at) =>
  supabase.from("bookings").insert({ user_id, court_id, starts_at, ends_at, state: "held" });
export const annotate = (id, note) => supabase.from("bookings").update({ note }).eq("id", id);
export const send = (sender_id, recipient_id, body) =>
  supabase.from("messages").insert({ sender_id, recipient_id, body });
export const rename = (booking, name) => supabase.from("guests").update({ name }).eq("booking_id", booking);
export const forget = (id) => supabase.from("notes").delete().eq("id", id);
export const jot = (user_id, slug, text) =>
  supabase.from("notes").upsert({ user_id, slug, text: text || null }, { onConflict: "user_id, slug" });
export const guests = () => supabase.from("guests").select("name");

export async function reminders() {
  const { data } = await supabase.from("profiles").select("settings").single();
  return data.settings.reminders.map((reminder) => `${reminder.title} in ${reminder.hours.toFixed()}`);
}
