alter table public.profiles add column photo_path text;

insert into storage.buckets (id, name, public) values ('photos', 'photos', true) on conflict do nothing;
drop policy if exists "Users manage their own photos" on storage.objects;
create policy "Users manage their own photos" on storage.objects for all to authenticated
  using (bucket_id = 'photos' and split_part(name, '/', 1) = auth.uid()::text);
