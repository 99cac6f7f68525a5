begin;
create table courts (
  id serial primary key,
  name text not null unique,
  code varchar(8) not null check (code ~ '^[A-Z]{2}-\d{3}$'),
  price numeric(6, 2) not null check (price between 5 and 20),
  photo_url text,
  status text not null default 'draft' check (status in ('draft', 'open', 'closed'))
);
create table bookings (
  id uuid primary key default uuid_generate_v4(),
  user_id uuid not null references profiles,
  court_id integer not null references courts,
  starts_at timestamptz not null,
  ends_at timestamptz not null,
  note text,
  state text not null check (state in ('held', 'paid', 'cancelled')),
  cancelled_at timestamptz,
  check (ends_at > starts_at),
  check ((state = 'cancelled') = (cancelled_at is not null)),
  unique (id, user_id)
);
create table guests (
  booking_id uuid not null,
  user_id uuid not null,
  name text not null check (length(name) >= 30),
  foreign key (booking_id, user_id) references bookings (id, user_id)
);
create table messages (
  id bigint generated always as identity primary key,
  sender_id uuid not null references auth.users,
  recipient_id uuid not null references auth.users,
  body text not null,
  check (sender_id <> recipient_id)
);
commit;

alter table courts enable row level security;
alter table bookings enable row level security;
alter table guests enable row level security;
alter table messages enable row level security;
create policy "open courts" on courts for select using (status = 'open');
create policy "admins" on courts using (has_role('admin'));
create policy "read own" on bookings for select using (user_id = auth.uid());
create policy "add own" on bookings for insert with check (user_id = auth.uid());
create policy "change own" on bookings for update using (user_id = auth.uid());
create policy "own" on guests using (user_id = auth.uid());
create policy "read" on messages for select using (auth.uid() in (sender_id, recipient_id));
create policy "send" on messages for insert with check (sender_id = auth.uid());

create view my_bookings with (security_invoker) as select user_id, note from bookings;

insert into storage.buckets (id, name) values ('receipts', 'receipts');
create policy "own receipts" on storage.objects
  using (bucket_id = 'receipts' and (storage.foldername(name))[1] = auth.uid()::text);

select cron.schedule('nightly', '0 3 * * *', 'select 1');

create table notes (id serial primary key, user_id uuid not null references auth.users, slug text, text text);
create unique index notes_slug on notes (user_id, slug);
create table pins (note_id integer not null constraint pinned references notes on delete cascade);
alter table notes enable row level security;
alter table pins enable row level security;
create policy "own" on notes using (user_id = auth.uid());

create table audit (id serial primary key, what text);
alter table audit enable row level security;

create function free_courts(day date) returns setof courts language sql stable as 'select * from courts';
create view players as select id, full_name from profiles;
