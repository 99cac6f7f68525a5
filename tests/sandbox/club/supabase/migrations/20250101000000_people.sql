create extension if not exists pg_cron;
create extension if not exists "uuid-ossp";
create type app_role as enum ('admin', 'coach', 'member');

create table profiles (
  id uuid primary key references auth.users on delete cascade,
  full_name text not null,
  email text,
  settings jsonb,
  onboarded boolean not null default false
);
create table user_roles (
  user_id uuid not null references auth.users,
  role app_role not null,
  primary key (user_id, role)
);

create function has_role(wanted app_role) returns boolean language sql stable security definer
  as $$ select exists (select from public.user_roles where user_id = auth.uid() and role = wanted) $$;

create function welcome() returns trigger language plpgsql security definer as $$
begin
  insert into public.profiles (id, full_name) values (new.id, new.raw_user_meta_data ->> 'full_name');
  insert into public.user_roles values (new.id, 'member');
  return new;
end
$$;
create trigger welcome after insert on auth.users for each row execute function welcome();

alter table profiles enable row level security;
alter table user_roles enable row level security;
create policy "read own" on profiles for select using (id = auth.uid() or has_role('admin'));
create policy "change own" on profiles for update using (id = auth.uid());
create policy "read own" on user_roles for select using (user_id = (select auth.uid()));
